/* JSON for commands that print a few fields through stdio. */
#ifndef CLI_PRINT_JSON_H
#define CLI_PRINT_JSON_H

/* Prints text as a JSON string. File names need not be UTF-8: a bad byte becomes U+FFFD. */
void print_json_string(const char *text);

#endif
