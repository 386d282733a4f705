// Adapter for GLib's URI functions. The argument names the entry point.
#include <glib.h>

#include "protocol.h"

static void unescape_bytes(const char *input, size_t length) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) output =
      g_uri_unescape_bytes(input, (gssize)length, NULL, &error);
  if (output)
    print_output(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
  else
    printf("error\t%s", error->message);
}

static void unescape_string(const char *input, size_t length) {
  // A C string cannot hold a literal NUL.
  if (strlen(input) != length) {
    printf("unsupported");
    return;
  }
  g_autofree char *output = g_uri_unescape_string(input, NULL);
  if (output)
    print_output(output, strlen(output));
  else
    printf("error\tNULL");
}

int main(int argc, char **argv) {
  const char *name = argc == 2 ? argv[1] : "";
  EntryPoint *entry_point;
  if (strcmp(name, "g_uri_unescape_bytes") == 0) {
    entry_point = unescape_bytes;
  } else if (strcmp(name, "g_uri_unescape_string") == 0) {
    entry_point = unescape_string;
  } else {
    fprintf(stderr, "no entry point is named %s\n", name);
    return EXIT_FAILURE;
  }
  printf("ready\tGLib %s\t%u.%u.%u\n", name, glib_major_version,
         glib_minor_version, glib_micro_version);
  return serve(entry_point);
}
