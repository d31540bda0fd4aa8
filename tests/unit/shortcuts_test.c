// The quick ways through large input must give what the plain ways do.
#include "base/number.h"
#include "summarize/input/json_scan.h"
#include "summarize/input/short_number.h"
#include "summarize/model/view.h"
#include "tests/unit/support.h"

static void check_short_number(Str text, unsigned base) {
    Str quick = text, plain = text;
    uint32_t small = 0;
    uint64_t expected = 0;
    bool is_taken =
        base == 16 ? take_short_hex(&quick, &small) : take_short_decimal(&quick, &small);
    bool is_short = take_u64(&plain, base, &expected) && text.len - plain.len < 8;
    assert_int_equal(is_taken, is_short);
    assert_int_equal(quick.len, is_short ? plain.len : text.len);
    assert_int_equal(small, is_short ? expected : 0);
}

DEFINE_TEST(a_short_number_ends_at_any_byte_that_is_no_digit) {
    static const char digits[] = "0123456789abcdefABCDEF";
    Random random = {1};
    for (unsigned stop = 0; stop < 256; stop++) {
        for (size_t len = 0; len < 10; len++) {
            for (unsigned base = 10; base <= 16; base += 6) {
                char bytes[16];
                for (size_t i = 0; i < sizeof bytes; i++)
                    bytes[i] = digits[random_below(&random, base == 10 ? 10 : sizeof digits - 1)];
                bytes[len] = (char)stop;
                check_short_number((Str){bytes, sizeof bytes}, base);
            }
        }
    }
}

// The array is long enough to span several of the stream's windows.
DEFINE_TEST(an_array_of_indexes_is_read_whatever_their_lengths) {
    Random random = {2};
    Ids written = {0}, read = {0};
    Text text = {.arena = test_arena()};
    for (size_t i = 0; i < 200000; i++) {
        uint32_t index = (uint32_t)random_below(&random, 1ULL << random_below(&random, 32));
        PUSH(test_arena(), &written, index % 7 == 3 ? NO_ID : index);
        text_add(&text, i == 0 ? S("[") : index % 101 == 5 ? S(", ") : S(","));
        text_add(&text, index % 7 == 3 ? S("null") : format(test_arena(), "%u", index));
    }
    text_add_char(&text, ']');
    Stream stream;
    Error error = {0};
    stream_from_memory(&stream, S("array"), text_str(&text), &error);
    JsonScan json = json_scan(&stream);
    json_indexes(&json, test_arena(), &read);
    assert_true(json_end(&json));
    stream_close(&stream);
    assert_int_equal(read.len, written.len);
    assert_memory_equal(read.items, written.items, read.len * sizeof *read.items);
}

static bool can_be_skipped(Str text) {
    Stream stream;
    Error error = {0};
    stream_from_memory(&stream, S("array"), text, &error);
    JsonScan json = json_scan(&stream);
    json_skip(&json);
    bool is_valid = json_end(&json);
    stream_close(&stream);
    error_free(&error);
    return is_valid;
}

DEFINE_TEST(a_fault_anywhere_in_a_repeating_array_is_seen) {
    static const char *const elements[] = {"0,", "123,", "null,", "false,", "1234567,"};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        Text text = {.arena = test_arena()};
        text_add_char(&text, '[');
        text_repeat(&text, elements[i], 40);
        text_add(&text, S("0]"));
        assert_true(can_be_skipped(text_str(&text)));
        for (size_t at = 1; at < text.len; at++) {
            char kept = text.items[at];
            text.items[at] = 'x';
            assert_false(can_be_skipped(text_str(&text)));
            text.items[at] = kept;
        }
    }
}

// Only the first few children of a node are found through their links.
DEFINE_TEST(a_node_with_many_children_has_each_once) {
    Text text = {.arena = test_arena()};
    for (int i = 0; i < 40; i++)
        text_printf(&text, "main;f%d;leaf %d\n", i % 20, i + 1);
    const Profile *profile = read_input(str_copy(text.arena, text_str(&text)).data).profile;
    const View *view =
        view_new(test_arena(), profile, profile_default_metric(profile), (ViewOptions){0});
    assert_int_equal(profile->nodes.len, 41);
    assert_int_equal(view->functions.len, 22);
    EACH (const Function, function, view->functions) {
        Str name = function->name.symbol;
        uint64_t number;
        bool is_child = take_prefix(&name, "f") && parse_u64(name, 10, &number);
        assert_near(function->inclusive, is_child ? 2 * (double)number + 22 : 820, 0);
    }
}

// An array moves from a chunk to the heap, and from there to a mapping of its own.
DEFINE_TEST(arrays_keep_their_items_as_they_grow_and_change_arenas) {
    enum { ITEMS = 3 << 20 };
    Arena first = {0};
    Ids grown = {0}, copied = {0};
    for (uint32_t i = 0; i < ITEMS; i++)
        PUSH(&first, &grown, i);
    copied.items = arena_copy(&first, grown.items, ITEMS, sizeof *grown.items);
    copied.len = copied.cap = ITEMS;
    arena_adopt(test_arena(), &first);
    arena_free(&first);
    for (uint32_t i = ITEMS; i < 2 * ITEMS; i++) {
        PUSH(test_arena(), &grown, i);
        PUSH(test_arena(), &copied, i);
    }
    size_t wrong = 0;
    for (uint32_t i = 0; i < 2 * ITEMS; i++)
        wrong += grown.items[i] != i || copied.items[i] != i;
    assert_int_equal(wrong, 0);
}

DEFINE_TEST(a_search_of_sorted_keys_counts_as_a_scan_does) {
    typedef struct {
        uint32_t other;
        uint64_t key;
    } Item;
    VEC(Item) items = {0};
    for (uint64_t count = 0; count < 20; count++) {
        for (uint64_t value = 0; value < 32; value++) {
            size_t expected = 0;
            EACH (const Item, item, items)
                expected += item->key <= value;
            assert_int_equal(COUNT_UP_TO(items, key, value), expected);
        }
        PUSH(test_arena(), &items, (Item){.key = 1 + count / 2 * 3}); // each key twice
    }
}

// NaN if the text is not JSON.
static double member_b(const char *text) {
    Stream stream;
    stream_from_memory(&stream, S("object"), str(text), NULL);
    JsonScan json = json_scan(&stream);
    double b = 0;
    Str key;
    for (json_object(&json); json_member(&json, &key);)
        if (str_is(key, "b"))
            b = json_number(&json);
    bool is_valid = json_end(&json);
    stream_close(&stream);
    return is_valid ? b : NAN;
}

DEFINE_TEST(a_value_that_is_left_unread_is_skipped_and_still_checked) {
    assert_near(member_b("{\"a\": {\"b\": [1, {}]}, \"c\": null, \"b\": 2, \"d\": \"b\"}"), 2, 0);
    assert_true(isnan(member_b("{\"a\": [1,], \"b\": 2}")));
    assert_true(isnan(member_b("{\"a\": , \"b\": 2}")));
    assert_true(isnan(member_b("{\"b\": 2 3}")));
}

typedef struct {
    Text *log;
    char name;
} Resource;

static void log_release(void *argument) {
    const Resource *resource = argument;
    text_add_char(resource->log, resource->name);
}

DEFINE_TEST(an_arena_releases_each_resource_once_and_the_latest_first) {
    Arena arena = {0};
    Text log = {.arena = test_arena()};
    for (const char *name = "abc"; *name; name++)
        arena_defer(&arena, log_release,
                    arena_copy(&arena, &(Resource){&log, *name}, 1, sizeof(Resource)));
    assert_int_equal(log.len, 0);
    arena_free(&arena);
    arena_free(&arena);
    assert_text(text_str(&log), "cba");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_short_number_ends_at_any_byte_that_is_no_digit),
        TEST(an_array_of_indexes_is_read_whatever_their_lengths),
        TEST(a_fault_anywhere_in_a_repeating_array_is_seen),
        TEST(a_node_with_many_children_has_each_once),
        TEST(arrays_keep_their_items_as_they_grow_and_change_arenas),
        TEST(a_search_of_sorted_keys_counts_as_a_scan_does),
        TEST(a_value_that_is_left_unread_is_skipped_and_still_checked),
        TEST(an_arena_releases_each_resource_once_and_the_latest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
