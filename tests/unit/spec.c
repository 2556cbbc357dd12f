/* The specification, section by section, with most care for what changed from 4.2 to 4.4. */
#include <string.h>

#include "base/compiler.h"
#include "check.h"
#include "toon.h"

#define REFUSED NULL
#define SAME "="

/* JSON is written with ' for ", here and in TOON. */
static const struct {
    const char *section, *toon, *strict, *lenient;
} decodings[] = {
    { "1.2 NBSP is content", "a: \xC2\xA0x\xC2\xA0", "{'a':'\xC2\xA0x\xC2\xA0'}", SAME },
    { "1.2 NBSP does not indent", "a:\n\xC2\xA0 b: 1", "{'a':{},'\xC2\xA0 b':1}", SAME },
    { "1.2 a combining mark hides no comma", "[2]: a,\xCC\x81z", "['a','\xCC\x81z']", SAME },
    { "1.2 tabs are not trimmed", "a: \tx\t", "{'a':'\\tx\\t'}", SAME },
    { "4 numbers", "[5]: 1.5000,-1E+03,0e1,-0,-0.0", "[1.5,-1000,0,0,0]", SAME },
    { "4 near-numbers", "[8]: 05,-05,.5,1.,+5,NaN,0x10,1_0",
      "['05','-05','.5','1.','+5','NaN','0x10','1_0']", SAME },
    { "4 literals", "[5]: true,false,null,True,'null'", "[true,false,null,'True','null']", SAME },
    { "4 ill-formed UTF-8", "a: \xC3(", REFUSED, REFUSED },
    { "4 an encoded surrogate", "a: \xED\xA0\x80", REFUSED, REFUSED },
    { "4 cut UTF-8 in a comment", "a: 1\n# \xE4\xB8", REFUSED, REFUSED },
    { "5 nothing", "", "{}", SAME },
    { "5 only comments", "# a\n\n  # b\n", "{}", SAME },
    { "5 a root scalar", "\nhello there\n", "'hello there'", SAME },
    { "5 two scalars", "hello\nworld", REFUSED, REFUSED },
    { "5 content after []", "[]\na: 1", REFUSED, REFUSED },
    { "5 content after an array", "[1]: x\na: 1", REFUSED, REFUSED },
    { "5 content after a keyed table", "[1:]{v}:\n  k: 1\na: 1", REFUSED, REFUSED },
    { "5 the library takes JSON by the letter", "{'a':1}", "{'{\\'a\\'':'1}'}", SAME },
    { "5.1 comments between rows", "[2]{a}:\n  1\n       # c\n  2", "[{'a':1},{'a':2}]", SAME },
    { "5.1 no trailing comments", "a: 1 # c", "{'a':'1 # c'}", SAME },
    { "5.1 a tab makes no comment", "a:\n\t#b: 1", REFUSED, "{'a':{'#b':1}}" },
    { "5.2 a quote opens anywhere", "[1]: a'b,c'd", "['a\\'b,c\\'d']", SAME },
    { "5.2 an open quote hides the colon", "a'b: 1", "'a\\'b: 1'", SAME },
    { "5.2 a hyphen among fields", "- a: 1", "{'- a':1}", SAME },
    { "5.2 spaces after a hyphen", "[2]:\n  -   a: 1\n    b: 2\n  -  [1]: x",
      "[{'a':1,'b':2},['x']]", SAME },
    { "5.2 a colon before the bracket", "a:b[2]: x", "{'a':'b[2]: x'}", SAME },
    { "5.2 a bracket before the colon", "a[2:]{x}", REFUSED, REFUSED },
    { "5.2 an unclosed bracket", "a[1:", REFUSED, REFUSED },
    { "6 no colon, no header", "[1]:\n  - [2]", "['[2]']", SAME },
    { "6 a space before the bracket", "a [1]: x", REFUSED, REFUSED },
    { "6 a tab before the bracket", "a\t[1]: x", REFUSED, REFUSED },
    { "6 NBSP before the bracket", "n\xC2\xA0[1]: y", "{'n\xC2\xA0':['y']}", SAME },
    { "6 a leading zero", "a[01]: x", REFUSED, REFUSED },
    { "6 no count", "a[]: x", REFUSED, REFUSED },
    { "6 a count beyond any integer", "a[99999999999999999999999]: x", REFUSED, "{'a':['x']}" },
    { "6 text before the colon", "a[1] : x", REFUSED, REFUSED },
    { "6 a misplaced keyed colon", "a[1|:]{v}:\n  k: 1", REFUSED, REFUSED },
    { "6 keyed without fields", "a[0:]:", REFUSED, REFUSED },
    { "6 an empty field list", "a[0]{}:", REFUSED, REFUSED },
    { "6 an empty field", "a[0]{x,}:", REFUSED, REFUSED },
    { "6 a nameless group", "a[0]{x,{y}}:", REFUSED, REFUSED },
    { "6 a space before a group", "a[0]{x {y}}:", REFUSED, REFUSED },
    { "6 text after a group", "a[0]{x{y}z}:", REFUSED, REFUSED },
    { "6 unmatched braces", "a[0]{x{y}:", REFUSED, REFUSED },
    { "6 another delimiter in the fields", "a[0|]{x,y}:", REFUSED, REFUSED },
    { "6 spaces round fields", "[1]{ x , y{ z } }:\n  1,2", "[{'x':1,'y':{'z':2}}]", SAME },
    { "6 a colon in a field", "[1]{x:y}:\n  1", "[{'x:y':1}]", SAME },
    { "6 quoted braces", "[1]{'}\\'{'}:\n  1", "[{'}\\'{':1}]", SAME },
    { "6 rows on the header's line", "a[1]{x}: 1", REFUSED, REFUSED },
    { "6 a keyless header among fields", "a: 1\n[1]: x", REFUSED, REFUSED },
    { "6 a keyless table in a list", "[1]:\n  - [1]{a}:\n    1", REFUSED, REFUSED },
    { "7.1 escapes", "'\\\\\\'\\n\\r\\t\\u00E9\\u0000'", "'\\\\\\'\\n\\r\\t\xC3\xA9\\u0000'",
      SAME },
    { "7.1 JSON's other escapes", "'\\/'", REFUSED, REFUSED },
    { "7.1 a short \\u", "'\\u12'", REFUSED, REFUSED },
    { "7.1 paired surrogates", "'\\ud83d\\ude00'", REFUSED, REFUSED },
    { "7.1 raw controls in quotes", "'\t\x01\b'", "'\\t\\u0001\\b'", SAME },
    { "7.1 an unterminated string", "a: 'x\\'", REFUSED, REFUSED },
    { "7.4 the empty key", ": 1", "{'':1}", SAME },
    { "7.4 any key", "a-b c : -x\n2k[1]: 1", "{'a-b c':'-x','2k':[1]}", SAME },
    { "7.4 text after a quoted key", "'a'b: 1", REFUSED, REFUSED },
    { "8 empty and nested objects", "a:\nb:\n  c.d: 1", "{'a':{},'b':{'c.d':1}}", SAME },
    { "8 an indented first line", "  a: 1", REFUSED, REFUSED },
    { "8 a line under a scalar", "a: 1\n  b: 2", REFUSED, REFUSED },
    { "9.1 empty arrays", "a: []\nb[0]:\nc[1]: []\nd: '[]'", "{'a':[],'b':[],'c':['[]'],'d':'[]'}",
      SAME },
    { "9.2 arrays in a list", "[3]:\n  - []\n  - [0]:\n  - [2|]: a,b|c", "[[],[],['a,b','c']]",
      SAME },
    { "9.3 nested groups", "[1]{x,n{x,m{y}},z}:\n  1,2,3,4",
      "[{'x':1,'n':{'x':2,'m':{'y':3}},'z':4}]", SAME },
    { "9.3 a colon after a delimiter", "[1]{a,b}:\n  1,x:y", "[{'a':1,'b':'x:y'}]", SAME },
    { "9.3 a colon before a delimiter", "[1]{a,b}:\n  x:y,1", REFUSED, REFUSED },
    { "9.4 a field among items", "[1]:\n  a: 1", REFUSED, REFUSED },
    { "9.5 a keyed table", "m[2:|]{a|b}:\n  x: 1|2\n  - y: []|",
      "{'m':{'x':{'a':1,'b':2},'- y':{'a':'[]','b':''}}}", SAME },
    { "9.5 no entries", "m[0:]{a}:", "{'m':{}}", SAME },
    { "9.5 an entry without cells", "[1:]{a}:\n  k:", REFUSED, REFUSED },
    { "9.5 an entry without a colon", "[1:]{a}:\n  k", REFUSED, REFUSED },
    { "10 a first field's scope", "[1]:\n  - a:\n      b: 1\n    c: 2", "[{'a':{'b':1},'c':2}]",
      SAME },
    { "10 bare hyphens", "[2]:\n  -  \r\n  -", "[{},{}]", SAME },
    { "10 fields under a bare hyphen", "[1]:\n  -\n    a: 1", REFUSED, REFUSED },
    { "11 empty cells", "[3\t]: \t a,b \t", "['','a,b','']", SAME },
    { "12 one BOM", "\xEF\xBB\xBF\xEF\xBB\xBFx", "'\xEF\xBB\xBFx'", SAME },
    { "12 one CR", "a: x\r\r\nb: y \r", "{'a':'x\\r','b':'y'}", SAME },
    { "12 blanks outside spans", "\na[1]:\n\n  - 1\n\nb: 2\n\n", "{'a':[1],'b':2}", SAME },
    { "14.1 too few cells", "[1]{a,b}:\n  1", REFUSED, REFUSED },
    { "14.1 too many cells", "[1]{a}:\n  1,2", REFUSED, REFUSED },
    { "14.4 counts", "a[1]: 1,2\nb[3]{x}:\n  1\nc[0]:\n  - 1", REFUSED,
      "{'a':[1,2],'b':[{'x':1}],'c':[1]}" },
    { "14.4 duplicate keys", "a: 1\nb: 2\n'a':\n  c: 3", REFUSED, "{'a':{'c':3},'b':2}" },
    { "14.4 duplicate fields", "[1]{a{x},b,a}:\n  1,2,3", REFUSED, "[{'a':3,'b':2}]" },
    { "14.4 duplicate entries", "[2:]{v}:\n  k: 1\n  k: 2", REFUSED, "{'k':{'v':2}}" },
    { "14.4 indentation", "a:\n\tb:\n\t   c: 1", REFUSED, "{'a':{'b':{'c':1}}}" },
    { "14.4 a line of tabs", "a: 1\n\t\nb: 2", REFUSED, "{'a':1,'b':2}" },
    { "14.4 a blank between rows", "[2]{a}:\n  1\n\n  2", REFUSED, "[{'a':1},{'a':2}]" },
    { "14.4 a blank inside an item", "[1]:\n  - a:\n\n      b: 1", REFUSED, "[{'a':{'b':1}}]" },
    { "14.4 a depth jump", "a:\n      b:\n        c: 1\nd: 2", REFUSED,
      "{'a':{'b':{'c':1}},'d':2}" },
    { "14.4 a line above the jump", "a:\n      b: 1\n  c: 2", REFUSED, REFUSED },
    { "14.4 no jump after a hyphen's field", "[1]:\n  - a: 1\n      b: 2", REFUSED, REFUSED },
    { "15 __proto__", "__proto__:\n  x: 1", "{'__proto__':{'x':1}}", SAME },
    { "16 no normalisation", "\xC3\xA9: 1\ne\xCC\x81: 2", "{'\xC3\xA9':1,'e\xCC\x81':2}", SAME },
};

static const struct {
    const char *section, *json, *toon;
} encodings[] = {
    { "2 plain numbers", "[1e6,1.5000,1.0,-0,-0.0e5,1e-6,100e-2,0.05e1,12e19]",
      "[9]: 1000000,1.5,1,0,0,0.000001,1,0.5,120000000000000000000" },
    { "2 exponents", "[1e21,0.00000015,-12.5E-9,1e400,1e999999999,1000000000000000000000.5]",
      "[6]: 1e+21,1.5e-7,-1.25e-8,1e+400,1e+999999999,1.0000000000000000000005e+21" },
    { "2 exponents beyond any integer",
      "[10e9999999999999999999,0.1e1000000000000000000,10e-1000000000000000000]",
      "[3]: 1e+10000000000000000000,1e+999999999999999999,1e-999999999999999999" },
    { "2 every digit", "[505874924095815681,0.30000000000000004,1000000000000000000000000]",
      "[3]: 505874924095815681,0.30000000000000004,1000000000000000000000000" },
    { "3 non-finite numbers", "[NaN,Infinity,-Infinity]", "[3]: null,null,null" },
    { "3 an unpaired surrogate", "'\\ud83d'", REFUSED },
    { "3 a lone low surrogate in a key", "{'\\ude00':1}", REFUSED },
    { "7.1 escapes", "'\\u001F\\b\\/\\u00e9\\ud83d\\ude00\\u000a'",
      "'\\u001f\\u0008/\xC3\xA9\xF0\x9F\x98\x80\\n'" },
    { "7.2 quoted", "['',' a','a ','null','05','+1','1E5','a:b','a]','{','-','#x','a,b']",
      "[13]: '',' a','a ','null','05','+1','1E5','a:b','a]','{','-','#x','a,b'" },
    { "7.2 not quoted", "['a b','.5','1.','1e','a|b','a#','nul','\\u0041']",
      "[8]: a b,.5,1.,1e,a|b,a#,nul,A" },
    { "7.2 U+FEFF at the root", "'\\ufeffa'",
      "'\xEF\xBB\xBF"
      "a'" },
    { "7.2 U+FEFF elsewhere", "['\\ufeffa']",
      "[1]: \xEF\xBB\xBF"
      "a" },
    { "7.3 keys", "{'a.b_1':1,'2':1,'a-b':[1],'':1,'\xC3\xA9':1}",
      "a.b_1: 1\n'2': 1\n'a-b'[1]: 1\n'': 1\n'\xC3\xA9': 1" },
    { "8 an empty root", "{}", "" },
    { "8 a repeated key", "{'a':[1],'b':2,'\\u0061':{'c':1,'c':[3]}}", "a:\n  c[1]: 3\nb: 2" },
    { "9.1 empty arrays", "{'a':[],'b':[[]]}", "a: []\nb[1]:\n  - [0]:" },
    { "9.3 shuffled rows", "[{'a':1,'n':{'x':2,'y':3}},{'n':{'y':6,'x':5},'a':4}]",
      "[2]{a,n{x,y}}:\n  1,2,3\n  4,5,6" },
    { "9.3 repeats decide the shape",
      "[{'a':[0],'b':1,'a':{'x':2}},{'b':{'z':0},'a':{'y':0},'a':{'x':4},'b':3}]",
      "[2]{a{x},b}:\n  2,1\n  4,3" },
    { "9.3 a repeat is no second key", "[{'a':1,'a':2},{'a':3,'b':4}]",
      "[2]:\n  - a: 2\n  - a: 3\n    b: 4" },
    { "9.3 null beside an object", "[{'a':null},{'a':{'x':1}}]",
      "[2]:\n  - a: null\n  - a:\n      x: 1" },
    { "9.3 keys that swap levels", "[{'a':{'x':1},'b':{'y':1}},{'a':{'y':1},'b':{'x':1}}]",
      "[2]:\n  - a:\n      x: 1\n    b:\n      y: 1\n  - a:\n      y: 1\n    b:\n      x: 1" },
    { "9.4 no table without a key", "[[{'a':1}],{},'x']",
      "[3]:\n  - [1]:\n    - a: 1\n  -\n  - x" },
    { "9.5 a keyed root", "{'x':{'v':1},'y z':{'v':2}}", "[2:]{v}:\n  x: 1\n  'y z': 2" },
    { "9.5 a repeated entry", "{'m':{'x':5,'y':{'v':2},'x':{'v':3}}}",
      "m[2:]{v}:\n  x: 3\n  y: 2" },
    { "9.5 one entry, repeated, nests", "{'x':{'v':1},'x':{'v':2}}", "x:\n  v: 2" },
    { "10 a table as the first field", "[{'t':[{'a':1}],'z':1}]",
      "[1]:\n  - t[1]{a}:\n      1\n    z: 1" },
    { "10 an item is never keyed", "[{'x':{'v':1},'y':{'v':2}},1]",
      "[2]:\n  - x:\n      v: 1\n    y:\n      v: 2\n  - 1" },
};

enum { LONGEST = 256 };

static const char *requoted(const char *text, char copy[LONGEST])
{
    size_t i = 0;
    do
        copy[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    while (text[i++]);
    return copy;
}

static void expect(char *result, const struct toon_error *error, const char *wanted,
                   const char *how, const char *section)
{
    char copy[LONGEST];
    if (!check(wanted ? result && strcmp(result, requoted(wanted, copy)) == 0
                      : error->status == TOON_EINPUT && error->line > 0,
               "%s %s", how, section))
        printf("# %s\n", result ? result : error->reason);
    free(result);
}

static void expect_decoding(const char *section, const char *toon, const char *wanted, bool lenient)
{
    const struct toon_decode_options options = { .lenient = lenient, .layout = TOON_JSON_COMPACT };
    char copy[LONGEST];
    struct toon_error error;
    expect(toon_decode_buffer(requoted(toon, copy), strlen(toon), NULL, &options, &error), &error,
           wanted, lenient ? "lenient" : "strict", section);
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(decodings); i++) {
        const char *const lenient = decodings[i].lenient;
        expect_decoding(decodings[i].section, decodings[i].toon, decodings[i].strict, false);
        expect_decoding(decodings[i].section, decodings[i].toon,
                        lenient && strcmp(lenient, SAME) == 0 ? decodings[i].strict : lenient,
                        true);
    }
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        char copy[LONGEST];
        struct toon_error error;
        requoted(encodings[i].json, copy);
        const struct toon_encode_options options = { .lenient =
                                                         strstr(encodings[i].section, "repeat") };
        expect(toon_encode_buffer(copy, strlen(copy), NULL, &options, &error), &error,
               encodings[i].toon, "encoding", encodings[i].section);
        if (options.lenient)
            expect(toon_encode_buffer(copy, strlen(copy), NULL, NULL, &error), &error, NULL,
                   "strict encoding", encodings[i].section);
    }
    return check_finish();
}
