// Adapter for libcurl's curl_easy_unescape.
#include <curl/curl.h>

#include "protocol.h"

static CURL *handle;

static void unescape(const char *input, size_t length) {
  int output_length;
  char *output = curl_easy_unescape(handle, input, (int)length, &output_length);
  if (output)
    print_output(output, (size_t)output_length);
  else
    printf("error\tNULL");
  curl_free(output);
}

int main(void) {
  handle = curl_easy_init();
  printf("ready\tlibcurl curl_easy_unescape\t%s\n",
         curl_version_info(CURLVERSION_NOW)->version);
  int status = serve(unescape);
  curl_easy_cleanup(handle);
  return status;
}
