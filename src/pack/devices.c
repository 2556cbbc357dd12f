#include "pack/packer.h"

/* Columns leave a table before cells are respelled, and the blanks are counted last. */
static const struct device *const devices[] = {
    &device_literal, &device_copy,     &device_template, &device_lookup, &device_shared,
    &device_default, &device_children, &device_embedded, &device_prefix, &device_order,
    &device_others,  &device_parts,    &device_json,     &device_empty,
};

_Static_assert(COUNT_OF(devices) <= MOST_DEVICES, "a packer has room for them");

const struct device *device_at(size_t index)
{
    return index < COUNT_OF(devices) ? devices[index] : NULL;
}

const struct word *word_of_rule(uint8_t rule)
{
    for (size_t i = 0; i < COUNT_OF(devices); rule -= devices[i++]->word_count)
        if (rule <= devices[i]->word_count)
            return &devices[i]->words[rule - 1];
    return NULL;
}
