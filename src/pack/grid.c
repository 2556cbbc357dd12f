#include "pack/grid.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/keys.h"
#include "base/scan.h"
#include "pack/marker.h"

enum {
    FEW_RARE_FIELDS = 3, /* still get columns: one for other fields would cost about as much */
    MANY_NULLS = 10,     /* each saves a token at most, and the marker takes six or seven */
};

struct survey {
    struct page *page;
    size_t rows;
};

static void free_columns(struct grid_column *group)
{
    for (size_t i = 0; i < group->column_count; i++) {
        free_columns(&group->columns[i]);
        free((void *)group->columns[i].cells);
    }
    free(group->columns);
    cJSON_Delete(group->others);
    group->columns = NULL;
    group->column_count = 0;
    group->others = NULL;
}

void grid_free(struct grid *grid)
{
    free_columns(&grid->records);
    free((void *)grid->records.cells);
}

static const cJSON *first_member(const cJSON *cell)
{
    return cell ? cell->child : NULL;
}

/* Leaves in each key's value how many rows have it. */
static bool count_fields(const struct survey *survey, const struct grid_column *group,
                         struct key_set *keys)
{
    for (size_t row = 0; row < survey->rows; row++) {
        for (const cJSON *field = first_member(group->cells[row]); field; field = field->next) {
            struct key *const key = key_set_add(keys, field->string, strlen(field->string));
            if (!key)
                return error_memory(survey->page->error);
            key->value++;
        }
    }
    return true;
}

/* Whether empty cells, at about half a token each, cost more than naming the field in JSON. */
static bool is_rare(const struct survey *survey, const char *name, size_t length, size_t present)
{
    const size_t half_absent = (survey->rows - present) / 2;
    if (present * 3 >= half_absent)
        return false;
    length = scan_valid_utf8(name, length); /* stops at KEY_NUL */
    return present * (length + 2) < half_absent ||
           present * (page_count(survey->page, name, length) + 2) < half_absent;
}

/* Changes each key's value to its column's number from 1, or to 0 for the other fields. */
static bool add_columns(const struct survey *survey, struct grid_column *group,
                        struct key_set *keys)
{
    size_t rare = 0;
    for (size_t i = 0; i < keys->count; i++) {
        struct key *const key = &keys->keys[i];
        key->value = !is_rare(survey, key->text, key->length, (size_t)key->value);
        rare += !key->value;
    }
    const bool gathered = rare > FEW_RARE_FIELDS;
    size_t count = 0;
    for (size_t i = 0; i < keys->count; i++)
        keys->keys[i].value = keys->keys[i].value || !gathered ? ++count : 0;
    if (count == 0 || rare == keys->count)
        return false;
    group->columns = calloc(count + gathered, sizeof *group->columns);
    if (!group->columns || (gathered && !(group->others = cJSON_CreateArray())))
        return error_memory(survey->page->error);
    group->column_count = count + gathered;
    for (size_t i = 0; i < group->column_count; i++)
        if (!(group->columns[i].cells = calloc(survey->rows, sizeof(cJSON *))))
            return error_memory(survey->page->error);
    return true;
}

static bool fill_row(const struct survey *survey, struct grid_column *group, struct key_set *keys,
                     size_t row)
{
    struct toon_error *const error = survey->page->error;
    cJSON *others = NULL;
    for (const cJSON *field = first_member(group->cells[row]); field; field = field->next) {
        const uint64_t number = key_set_find(keys, field->string, strlen(field->string))->value;
        if (number > 0) {
            struct grid_column *const column = &group->columns[number - 1];
            column->name = field->string;
            column->cells[row] = field;
            column->present++;
            continue;
        }
        if (!others)
            others = value_attach(group->others, NULL, cJSON_CreateObject(), error);
        if (!others || !value_lend(others, field->string, field, error))
            return false;
        group->columns[group->column_count - 1].cells[row] = others;
    }
    return true;
}

/* Whether all that is written for the column in this row may be empty cells. */
static bool looks_empty(const struct grid_column *column, size_t row)
{
    const cJSON *const cell = column->cells[row];
    if (!cell || (cJSON_IsNull(cell) && column->marker & MARKER_NULL))
        return true;
    if (column->column_count == 0)
        return value_is_empty_string(cell) && !(column->marker & MARKER_JSON);
    for (size_t i = 0; i < column->column_count; i++)
        if (!looks_empty(&column->columns[i], row))
            return false;
    return true;
}

static bool is_mistakable(const struct survey *survey, const struct grid_column *group)
{
    for (size_t row = 0; group->marker && row < survey->rows; row++)
        if (cJSON_IsObject(group->cells[row]) && looks_empty(group, row))
            return true;
    return false;
}

static bool split_group(const struct survey *survey, struct grid_column *group, size_t objects,
                        unsigned depth);

static void classify(const struct survey *survey, struct grid_column *column, size_t parents,
                     unsigned depth)
{
    size_t nulls = 0, objects = 0, containers = 0, empty_strings = 0;
    column->constant = column->present == survey->rows && survey->rows > 1;
    for (size_t row = 0; row < survey->rows; row++) {
        const cJSON *const cell = column->cells[row];
        if (!cell)
            continue;
        nulls += (cell->type & cJSON_NULL) != 0;
        objects += (cell->type & cJSON_Object) != 0;
        containers += value_is_container(cell);
        empty_strings += value_is_empty_string(cell);
        column->constant = column->constant && values_are_same(cell, column->cells[0]);
    }
    const bool absences = column->present < parents;
    if (objects > 0 && objects + nulls == column->present && !(absences && nulls > 0) &&
        depth < PACK_MAX_LEVELS) {
        column->marker = absences ? MARKER_ABSENT : nulls > 0 ? MARKER_NULL : MARKER_NONE;
        if (split_group(survey, column, objects, depth + 1) && !is_mistakable(survey, column)) {
            /* Its keys may come in any order. */
            column->constant = true;
            for (size_t i = 0; i < column->column_count; i++)
                column->constant &= column->columns[i].constant;
            return;
        }
        free_columns(column);
    }
    column->marker = absences                                    ? MARKER_ABSENT
                     : nulls >= MANY_NULLS && empty_strings == 0 ? MARKER_NULL
                                                                 : MARKER_NONE;
    if (containers > 0 || (absences && empty_strings > 0))
        column->marker |= MARKER_JSON;
}

static bool split_group(const struct survey *survey, struct grid_column *group, size_t objects,
                        unsigned depth)
{
    struct key_set keys = { .seed = hash_seed() };
    bool split = count_fields(survey, group, &keys) && add_columns(survey, group, &keys);
    for (size_t row = 0; split && row < survey->rows; row++)
        split = fill_row(survey, group, &keys, row);
    key_set_free(&keys);
    for (size_t i = 0; split && i < group->column_count; i++) {
        if (group->columns[i].name)
            classify(survey, &group->columns[i], objects, depth);
        else
            group->columns[i].marker = MARKER_OTHERS;
    }
    return split && !error_failed(survey->page->error);
}

bool grid_survey(struct grid *grid, const cJSON *container, struct page *page)
{
    *grid = (struct grid){ .keyed = cJSON_IsObject(container) };
    for (const cJSON *record = container->child; record; record = record->next, grid->rows++)
        if (!cJSON_IsObject(record))
            return false;
    if (grid->rows <= grid->keyed)
        return false;
    grid->records.cells = calloc(grid->rows, sizeof(cJSON *));
    if (!grid->records.cells)
        return error_memory(page->error);
    for (const cJSON *record = container->child; record; record = record->next)
        grid->records.cells[grid->records.present++] = record;
    return split_group(&(struct survey){ page, grid->rows }, &grid->records, grid->rows, 0);
}

/* Returns whether any column is left for the rows. */
static bool gather_constants(const struct grid_column *group, cJSON *constants,
                             struct toon_error *error)
{
    bool varies = false;
    for (size_t i = 0; i < group->column_count; i++) {
        const struct grid_column *const column = &group->columns[i];
        varies |= !column->constant;
        if (column->constant) {
            value_lend(constants, column->name, column->cells[0], error);
        } else if (column->column_count > 0) {
            cJSON *const inner = value_attach(constants, column->name, cJSON_CreateObject(), error);
            if (inner)
                gather_constants(column, inner, error);
            if (inner && !inner->child)
                cJSON_Delete(cJSON_DetachItemViaPointer(constants, inner));
        }
    }
    return varies;
}

cJSON *grid_constants(const struct grid *grid, struct toon_error *error)
{
    cJSON *const constants = cJSON_CreateObject();
    if (!constants)
        error_memory(error);
    else if (gather_constants(&grid->records, constants, error) && constants->child)
        return constants;
    cJSON_Delete(constants);
    return NULL;
}
