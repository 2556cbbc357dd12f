#include "pack/parts.h"

enum {
    SHORTEST_MEAN_RUN = 8,
    TOKENS_A_PART = 20,  /* its markers; it also repeats the column names */
    SMALLEST_SHARE = 20, /* one table reads better, so parts must save a twentieth */
};

/* Starts a part, or continues the last. */
static bool add_element(cJSON *parts, const cJSON *element, bool starts, struct toon_error *error)
{
    cJSON *const part =
        starts ? value_attach(parts, NULL, cJSON_CreateArray(), error) : parts->child->prev;
    return part && value_lend(part, NULL, element, error);
}

static cJSON *finished(cJSON *parts, struct toon_error *error)
{
    if (!parts)
        error_memory(error);
    if (!error_failed(error))
        return parts;
    cJSON_Delete(parts);
    return NULL;
}

static bool starts_run(const struct grid_column *column, size_t row)
{
    return row == 0 || !values_are_same(column->cells[row - 1], column->cells[row]);
}

static uint64_t saving(const struct grid *grid, const struct grid_column *column, uint64_t a_part,
                       struct page *page)
{
    if (column->present < grid->rows || column->constant)
        return 0;
    size_t runs = 0;
    for (size_t row = 0; row < grid->rows; row++)
        if (starts_run(column, row) && ++runs > grid->rows / SHORTEST_MEAN_RUN)
            return 0;
    uint64_t saved = 0, cell = 0;
    for (size_t row = 0; row < grid->rows; row++, saved += cell) {
        if (!starts_run(column, row))
            continue;
        const struct page_mark start = page_mark(page);
        page_byte(page, ',');
        if (value_is_container(column->cells[row]))
            page_json(page, column->cells[row], 0, false);
        else
            page_scalar(page, column->cells[row], ',');
        cell = page_erase(page, start);
    }
    return saved > runs * a_part ? saved - runs * a_part : 0;
}

cJSON *parts_by_value(const struct grid *grid, uint64_t tokens, struct page *page)
{
    const struct grid_column *const records = &grid->records;
    const struct grid_column *best = NULL;
    const uint64_t a_part = TOKENS_A_PART + 3 * records->column_count;
    uint64_t most = tokens / SMALLEST_SHARE;
    for (size_t i = 0; !grid->keyed && i < records->column_count; i++) {
        const uint64_t saved = saving(grid, &records->columns[i], a_part, page);
        if (saved > most) {
            most = saved;
            best = &records->columns[i];
        }
    }
    if (!best)
        return NULL;
    cJSON *const parts = cJSON_CreateArray();
    for (size_t row = 0; parts && row < grid->rows; row++)
        if (!add_element(parts, records->cells[row], starts_run(best, row), page->error))
            break;
    return finished(parts, page->error);
}

static bool changes_kind(const cJSON *array, const cJSON *element)
{
    return element == array->child || cJSON_IsObject(element) != cJSON_IsObject(element->prev);
}

cJSON *parts_by_kind(const cJSON *array, struct toon_error *error)
{
    size_t runs = 0, objects = 0;
    for (const cJSON *element = array->child; element; element = element->next) {
        runs += changes_kind(array, element);
        objects += cJSON_IsObject(element) != 0;
    }
    if (runs < 2 || runs > objects / SHORTEST_MEAN_RUN)
        return NULL;
    cJSON *const parts = cJSON_CreateArray();
    for (const cJSON *element = array->child; parts && element; element = element->next)
        if (!add_element(parts, element, changes_kind(array, element), error))
            break;
    return finished(parts, error);
}
