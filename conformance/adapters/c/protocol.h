// The adapter protocol, for the C libraries.
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Prints the reply to `input`, which is followed by a NUL and may hold others.
typedef void EntryPoint(const char *input, size_t length);

static void print_output(const char *output, size_t length) {
  printf("ok\t");
  for (size_t i = 0; i < length; i++)
    printf("%02x", (unsigned char)output[i]);
}

// Replaces the hex digits at `field` with their bytes and a NUL.
static size_t unhex(char *field, size_t digits) {
  for (size_t i = 0; i < digits / 2; i++) {
    char pair[] = {field[2 * i], field[2 * i + 1], '\0'};
    field[i] = (char)strtol(pair, NULL, 16);
  }
  field[digits / 2] = '\0';
  return digits / 2;
}

static int serve(EntryPoint *entry_point) {
  char *line = NULL;
  size_t capacity = 0;
  while (fflush(stdout) == 0 && getline(&line, &capacity, stdin) > 0) {
    char *input = strchr(line, '\t') + 1;
    char *charset = strchr(input, '\t') + 1;
    printf("%.*s", (int)(input - line), line);
    if (strcmp(charset, "-\n") == 0 || strcmp(charset, "utf-8\n") == 0)
      entry_point(input, unhex(input, (size_t)(charset - input) - 1));
    else
      printf("unsupported");
    putchar('\n');
  }
  free(line);
  return EXIT_SUCCESS;
}

#endif
