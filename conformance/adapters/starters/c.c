// cc c.c -o adapter && unpercent check --profile rfc3986 -- ./adapter
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char unhex(const char *pair) {
  return (char)strtol((char[]){pair[0], pair[1], '\0'}, NULL, 16);
}

// Decodes in place. Returns the new length, or -1 to reject.
static long example(char *bytes, long length) {
  char *out = bytes;
  for (char *in = bytes; in < bytes + length; in++) {
    if (*in != '%')
      *out++ = *in;
    else if (isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]))
      *out++ = unhex(in + 1), in += 2;
    else
      return -1;
  }
  return out - bytes;
}

int main(void) {
  char *line = NULL;
  size_t capacity = 0;
  puts("ready\tmy-decoder\t1.0");
  while (fflush(stdout) == 0 && getline(&line, &capacity, stdin) > 0) {
    char *bytes = strchr(line, '\t') + 1, *charset = strchr(bytes, '\t') + 1;
    printf("%.*s", (int)(bytes - line), line);
    if (strcmp(charset, "-\n") != 0 && strcmp(charset, "utf-8\n") != 0) {
      puts("unsupported");
      continue;
    }
    long length = (charset - bytes) / 2;
    for (long i = 0; i < length; i++)
      bytes[i] = unhex(bytes + 2 * i);
    bytes[length] = '\0';
    // Replace the next line with a call of your decoder.
    length = example(bytes, length);
    printf(length < 0 ? "error" : "ok\t");
    for (long i = 0; i < length; i++)
      printf("%02x", (unsigned char)bytes[i]);
    puts("");
  }
  free(line);
}
