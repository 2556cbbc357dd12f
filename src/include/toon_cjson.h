/* libtoon for programs that keep their data in cJSON trees. libtoon(3) is the manual.
 *
 * Nothing is lost on the way into a tree. A number that a double would change, and a string that
 * holds U+0000, become cJSON_Raw nodes of JSON text. In a key, U+0000 is the two bytes C0 80. */
#ifndef TOON_CJSON_H
#define TOON_CJSON_H

#include <cjson/cJSON.h>

#include "toon.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These return a tree for the caller to cJSON_Delete(), or NULL on failure. */
cJSON *toon_decode_tree(const char *toon, size_t length, const struct toon_decode_options *options,
                        struct toon_error *error);
cJSON *toon_parse_json(const char *json, size_t length, struct toon_error *error);

/* These return terminated text for the caller to free(), or NULL on failure. result_length may
 * be NULL. */
char *toon_encode_tree(const cJSON *tree, size_t *result_length,
                       const struct toon_encode_options *options, struct toon_error *error);
char *toon_print_json(const cJSON *tree, size_t *result_length, enum toon_json_layout layout,
                      struct toon_error *error);

#ifdef __cplusplus
}
#endif

#endif
