"""toon_utils against the commands, which are on PATH. library.bats runs each class."""
import collections
import dataclasses
import datetime
import enum
import fractions
import json
import math
import os
import pickle
import re
import resource
import sqlite3
import subprocess
import sys
import tempfile
import threading
import types
import unittest
import uuid
import warnings
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from unittest import mock

import toon_utils as toon
from case import Case
from toon_utils import TOONConverter, ToonError, ToonWarning

DATA = Path(__file__).parents[1] / "data"
SCRIPT = Path(toon.__file__).parent.with_suffix(".py")
SHOP = json.loads((DATA / "shop.json").read_text())
ROWS = [{"id": i, "name": f"user {i}", "bio": "word " * 30, "score": i / 7} for i in range(60)]
LOG = "".join(f"test {i} passed\n" if i != 700 else "FAILED: disk\n" for i in range(2000))
SCHEMA = {"type": "array", "items": {"type": "object", "required": ["zip", "n"], "properties": {
    "zip": {"type": "string"}, "n": {"type": "integer"}}}}
FACT = {"title": "Use a | b", "summary": 'Say "no" to C:\\new and \\| too, ' + "at length " * 9 + "here.",
        "source": "review", "tags": ["a|b", "ci"], "relevance_score": 0.875}


def command(text, *arguments):
    return subprocess.run(arguments, input=text, text=True, capture_output=True, check=True).stdout


class Converting(Case):
    def test_options_are_those_of_the_commands(self):
        self.assertEqual(toon.encode(SHOP, delimiter="tab", indent=4, name="s", spec=3) + "\n",
                         command(json.dumps(SHOP), *"toon-encode -d tab --indent 4 --name s --spec 3".split()))
        self.assertEqual(toon.decode("a.b[3]: 1,2\nc: 1", no_strict=True, expand_paths=True, name="a"), {"b": [1, 2]})
        self.assertEqual(toon.decode("a:\n    b: 1", indent=4), {"a": {"b": 1}})
        self.assertEqual(toon.decode("# a", spec=3), "# a")
        self.refuses("JSON", toon.decode, '{"a": 1}')
        self.assertEqual(toon.decode("{}", force=True), "{}")

    def test_every_value_comes_back(self):
        value = {"big": [2**53 + 1, -10**30, 7**900], "": "\0 \n😀", "k\0": [[], {}, None, 0.1, 1e300]}
        self.assertEqual(toon.decode(toon.encode(value)), value)
        self.assertEqual(toon.unpack(toon.pack(value)), value)
        self.assertEqual(toon.decode(toon.encode(["東京😀", value])), ["東京😀", value])
        self.assertEqual(toon.read_reply("ids[1]: " + "9" * 40), {"ids": [10**40 - 1]})

    def test_a_few_wide_characters_come_back_from_any_offset(self):
        for padding in range(40, 52):
            value = ["x" * padding + wide + "\x7f" for wide in "\x80\u07ff\u0800\uffff\U00010000\U0010ffff"] * 900
            self.assertTrue(toon.decode(toon.encode(value)) == value)

    def test_decimals_keep_every_digit(self):
        value = [Decimal("0.12345678901234567890123"), Decimal("1E+400")]
        self.assertEqual(toon.decode(toon.encode(value), parse_float=Decimal), value)
        self.refuses("too large for a float", toon.decode, "1e+400")

    def test_common_objects_are_data(self):
        day = dataclasses.make_dataclass("Day", ["on"])(datetime.date(2026, 3, 1))
        self.assertEqual(toon.encode([day]), "[1]{on}:\n  2026-03-01")
        self.assertEqual(toon.encode([uuid.UUID(int=10), Path("a")]), "[2]: 00000000-0000-0000-0000-00000000000a,a")
        self.refuses("expected text", toon.decode, None)
        colour = enum.Enum("Colour", {"RED": "r"}).RED
        for value, expected in [
            ({colour: colour, day.on: 1, Decimal("1.50"): 2, None: 3},
             {"r": "r", "2026-03-01": 1, "1.50": 2, "null": 3}),
            ([{10, 9, -1}, frozenset("cab"), {"z": 1, "y": 2}.keys()], [[-1, 9, 10], ["a", "b", "c"], ["z", "y"]]),
            ([datetime.timedelta(1, 3610.5), -datetime.timedelta(0, 60), datetime.timedelta()],
             ["P1DT1H10.5S", "-PT1M", "PT0S"]),
            ([range(2), collections.deque("a"), "Infinity"], [[0, 1], ["a"], "Infinity"]),
        ]:
            self.assertEqual(toon.decode(toon.encode(value)), expected)

    def test_a_value_with_no_right_form_raises(self):
        user = types.SimpleNamespace(name="a", password_hash="secret")
        lists_itself = []
        lists_itself.append(lists_itself)
        for value in (user, b"x", 1j, math.inf, Decimal("-inf"), fractions.Fraction(1, 3), iter([1]), toon.TOONField,
                      {1: "a", "1": "b"}, {(1, 2): 3}, {uuid.UUID(int=0): 1, str(uuid.UUID(int=0)): 2}, lists_itself):
            for write in (toon.encode, toon.pack, toon.encode_to_toon,
                          lambda rows: toon.encode_contexts_to_toon(rows, fields="content,v")):
                error = self.refuses("no form|repeat|duplicate|be a key|Circular|deep", write,
                                     [{"content": "c", "v": value}])
                self.assertEqual((error.line, "secret" in str(error)), (0, False))
        self.refuses("repeat", toon.encode_to_toon, [{1: "a", "1": "b"}])
        self.assertEqual(toon.encode({1: "a", "1": "b"}, no_strict=True), '"1": b')
        self.refuses("surrogate|UTF-8", toon.encode, "\ud800")

    def test_an_error_has_its_place(self):
        error = pickle.loads(pickle.dumps(self.refuses("line 2", toon.decode, 'a: 1\né: "open')))
        self.assertEqual((error.line, error.column), (2, 4))
        self.refuses("carriage return", toon.decode, "[1]{a}:\r  1")
        self.assertEqual(self.refuses("UTF-8", toon.decode, "a: 1\nb: \ud800").line, 2)

    def test_a_changed_value_is_a_warning_at_the_caller(self):
        with self.assertWarnsRegex(ToonWarning, "null") as caught:
            self.assertEqual(toon.encode([float("nan")]), "[1]: null")
        self.assertEqual(caught.filename, __file__)

    def test_a_loss_is_told_each_time(self):
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("default")
            for _ in range(3):
                toon.encode(float("nan"))
        self.assertEqual(len(heard), 3)

    def test_packed_text_is_pointed_out(self):
        with self.assertWarnsRegex(ToonWarning, "unpack"):
            toon.decode(toon.pack(ROWS))
        self.assertEqual(toon.decode("a: f (=x)"), {"a": "f (=x)"})

    def test_any_collection_is_a_list_of_an_option(self):
        for names in {"b"}, {"b": 0}.keys(), iter(["b"]):
            self.assertEqual(toon.unpack(toon.pack({"a": 1, "b": 2}, drop=names)), {"a": 1})
        self.assertEqual(toon.pack(ROWS, drop=[], max_tokens=4e3), toon.pack(ROWS))
        self.assertRegex(toon.fit(LOG, 120, keep=["t 1234 ", "t 333 "]), "(?s)t 333 .*t 1234 ")
        self.refuses("keep takes text", toon.fit, LOG, keep=re.compile("a"))

    def test_bad_options_are_refused(self):
        self.refuses("indent", toon.encode, 1, indent=258)
        self.refuses("delimiter", toon.encode, 1, delimiter=";")
        self.refuses("U\\+0000", toon.encode, 1, name="a\0b")
        self.refuses("unknown option --max-token$", toon.pack, 1, max_token=5)
        self.refuses("comma", toon.pack, ROWS, fields=["id,name"])
        self.refuses("--rag takes no value", toon.pack, ROWS, rag="no")
        self.refuses("from 50", toon.fit, "", max_tokens=0)
        self.refuses("Claude's version", toon.count, "", tokenizer="claude")


class Prompting(Case):
    def test_packing_is_the_commands(self):
        self.assertEqual(toon.pack(SHOP), command(json.dumps(SHOP), "toon-pack"))
        self.assertEqual(
            toon.pack(ROWS, fields=["id", "who=name", "bio"], truncate={"bio": 9}, round=0, fence=True, rag=False),
            command(json.dumps(ROWS), *"toon-pack --fields id,who=name,bio --truncate bio=9 --fence".split()))

    def test_stored_notations_unpack(self):
        for notation in 1, 2:
            self.assertEqual(toon.unpack((DATA / f"shop.notation-{notation}.toon").read_bytes()), SHOP)

    def test_a_budget_warns_of_what_it_drops(self):
        with self.assertWarnsRegex(ToonWarning, r"dropped \d+ of 60 records"):
            text = toon.pack(ROWS, max_tokens=200, by="score")
        self.assertLessEqual(toon.count(text), 200)
        self.assertEqual(toon.unpack(text)[-1], ROWS[-1])

    def test_a_report_names_the_records_kept_in_place_of_a_warning(self):
        report = {}
        rows = toon.unpack(toon.pack(ROWS, max_tokens=200, by="score", report=report))
        self.assertEqual(([ROWS[row] for row in report["kept"]], report["records"]), (rows, 60))
        self.assertLess(len(rows), 60)
        self.assertWarnsRegex(ToonWarning, "pasword", toon.pack, ROWS, drop="pasword", report=report)

    def test_counting_follows_the_environment(self):
        text = "Привет, как дела у тебя?"
        older = int(command(text, "toon-count", "-t", "cl100k_base"))
        self.assertNotEqual(toon.count(text), older)
        self.assertEqual(toon.count(text, tokenizer="gpt-4"), older)
        with mock.patch.dict(os.environ, TOON_TOKENIZER="cl100k_base"):
            self.assertEqual(toon.count(text), older)

    def test_fitting_is_the_commands(self):
        self.assertEqual(toon.fit(LOG, max_tokens=90, keep="t 1234 "),
                         command(LOG, "toon-fit", "-n", "90", "--keep", "t 1234 "))
        self.assertEqual(toon.fit(""), "")
        self.assertIn("binary", toon.fit(bytes(range(256)) * 99))

    def test_fitting_saves_the_whole_or_fails(self):
        with tempfile.TemporaryDirectory() as folder:
            saved = Path(toon.fit(LOG, 200, save=Path(folder)).split()[-1])
            self.assertEqual(saved.read_text(), LOG)
            self.assertRaises(NotADirectoryError, toon.fit, LOG, 200, save=saved)

    def test_a_reply_is_held_to_the_schema(self):
        reply = "Sure:\nt[2]{zip,n}:\n007, 3\n008, many\n"
        with self.assertWarnsRegex(ToonWarning, "line 4: dropped a row"):
            self.assertEqual(toon.read_reply(reply, schema=SCHEMA, partial=True), [{"zip": "007", "n": 3}])
        report = {}
        error = self.refuses("not whole: dropped a row", toon.read_reply, reply, json.dumps(SCHEMA),
                             whole=True, report=report)
        self.assertEqual((error.line, report["dropped"], report["complete"]), (4, 1, False))
        self.refuses("JSON", toon.read_reply, "[{'a': 1},]")
        self.assertEqual(toon.read_reply("[{'a': 1},]", json=True), [{"a": 1}])
        self.refuses("--schema: .*pattern", toon.read_reply, "", {"pattern": "("})

    def test_a_model_class_is_a_schema(self):
        model = types.SimpleNamespace(model_json_schema=lambda: SCHEMA)
        self.assertEqual(toon.reply_prompt(model),
                         command(json.dumps(SCHEMA), "toon-decode", "--schema", "-", "--prompt"))

    def test_tables_of_fields(self):
        point = collections.namedtuple("Point", "b a")([1], 2)
        self.assertEqual(toon.encode_to_toon([{"a": 1, "c": 3}, point], ["a", "b"]), '[2]{a,b}:\n  1,null\n  2,"[1]"')
        self.refuses("no record has the field 'z'", toon.encode_to_toon, ROWS, ["z"])
        for fields in iter(["b"]), "b":
            self.assertEqual(toon.encode_to_toon([{"a": 1, "b": 2}], fields), "[1]{b}:\n  2")
        self.refuses("takes records", toon.encode_to_toon, [1])

    def test_records_by_their_keys_or_public_attributes(self):
        class Hit:
            __slots__ = ("id", "_score")
            score = property(lambda self: self._score)

        hit, database = Hit(), sqlite3.connect(":memory:")
        hit.id, hit._score, database.row_factory = 1, Decimal("0.5"), sqlite3.Row
        row = database.execute("select 2 as id, 1 as score").fetchone()
        database.close()
        self.assertEqual(toon.encode_to_toon([hit, row], ["id", "score"]), "[2]{id,score}:\n  1,0.5\n  2,1")
        self.assertEqual(toon.encode_to_toon([row]), "[1]{id,score}:\n  2,1")
        self.refuses("name the fields to take from a Hit", toon.encode_to_toon, [hit])

    def test_attributes_are_read_only_when_asked_for(self):
        class Row:
            name, owner = "n", types.SimpleNamespace(name="o", password_hash="secret")
            costly = property(lambda _: self.fail("read a field that was not named"))

        self.assertEqual(toon.encode_to_toon([Row()], ["name"]), "[1]{name}:\n  n")
        self.refuses("field 'owner': a SimpleNamespace has no form", toon.encode_to_toon, [Row()], ["name", "owner"])
        hit = types.SimpleNamespace(path="a.md", content="x", owner=Row.owner)
        hit.owner.documents = [hit]
        self.assertEqual(toon.encode_contexts_to_toon([hit], fields=["content", "owner.name"]).split()[-1], "x,o")
        self.refuses("holds an object", toon.pack, [hit], rag=True, fields=["content", "owner"], format="toon")
        self.refuses("holds an object", toon.encode_contexts_to_toon, [{"content": "x", "path": Row.owner}])

    def test_a_nested_cell_is_valid_json_without_escapes(self):
        table = toon.encode_to_toon([{"a": ["中😀", "\\u0041\0", math.nan]}])
        self.assertEqual(toon.decode(table), [{"a": '["中😀","\\\\u0041\\u0000",null]'}])

    def test_toon_can_be_switched_off_for_retrieval(self):
        hits = [{"path": "a", "content": "x"}, {"path": "b", "content": "y"}]
        with mock.patch.dict(os.environ, USE_TOON_FORMAT="False"):
            self.assertEqual(toon.pack(hits, rag=True), command(json.dumps(hits), "toon-pack", "--rag"))
            self.assertEqual(toon.pack(hits, rag=True), "x\n\ny\n")
            self.assertIn("contexts[2]", toon.pack(hits, rag=True, format="toon"))

    def test_contexts_in_pairs_and_without_text(self):
        document = types.SimpleNamespace(page_content="x", metadata={"source": Path("a.md")})
        self.assertEqual(toon.encode_contexts_to_toon([(document, 0.5)]).split()[-1], "a.md,x,0.5")
        self.refuses("tuple", toon.encode_contexts_to_toon, [("a.md", "text")])
        self.refuses("expected a list", toon.encode_contexts_to_toon, "some text")
        with self.assertWarnsRegex(ToonWarning, "no text in 1 of the 2 hits"):
            toon.encode_contexts_to_toon([{"path": "a", "content": "x"}, {"path": "b", "body_md": "y"}])

    def test_contexts_of_any_objects(self):
        hit = types.SimpleNamespace(path="a.md", content="x, ```y```", metadata={"score": 0.5})
        self.assertEqual(toon.encode_contexts_to_toon([hit]),
                         'contexts[1]{path,content,score}:\n  a.md,"x, ```y```",0.5')
        self.assertEqual(toon.encode_contexts_to_toon([]) + toon.encode_to_toon(iter([]), ["a"]), "")


def use_everything(seed):
    rows = [{**row, "id": seed * 100 + row["id"]} for row in ROWS[:20]]
    try:
        toon.decode(f"a[{seed + 2}]: 1")
    except ToonError as error:
        return (str(error), toon.unpack(toon.pack(rows)), toon.count(toon.encode(rows)),
                toon.fit(LOG[seed:3000], 60), toon.read_reply(f"t[1]{{zip,n}}:\n 01,{seed}", SCHEMA))


class Services(Case):
    def test_threads_get_their_own_results(self):
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(use_everything, range(300))), list(map(use_everything, range(300))))

    def test_a_small_stack_gives_what_a_large_one_does(self):
        def nested(depth):
            value = 1
            for _ in range(depth):
                value = {"a": value}
            return value

        # Python 3.13 cannot even free these on a small stack.
        values = {depth: nested(depth) for depth in (900, 1100, 50000)}

        def outcomes():
            for depth, value in values.items():
                as_json = '{"a":' * depth + "1" + "}" * depth
                text = "".join("  " * level + "a:\n" for level in range(min(depth, 2000)))
                schema = '{"items":' * depth + '{"type":"string"}' + "}" * depth
                for call, given in [
                    (toon.encode, value), (toon.pack, value), (toon.pack, [as_json] * 2), (toon.decode, text),
                    (toon.unpack, text), (toon.fit, as_json), (toon.read_reply, text), (toon.reply_prompt, schema),
                    (lambda reply: toon.read_reply(reply, json=True), as_json), (toon.encode_to_toon, [value]),
                    (toon.encode_contexts_to_toon, [{"content": "c", "v": value}]),
                    (TOONConverter.json_to_toon, [{**FACT, "title": value}]),
                ]:
                    try:
                        result = call(given)
                        yield result if isinstance(result, str) else type(result)
                    except ToonError:
                        yield ToonError

        self.addCleanup(threading.stack_size, threading.stack_size(512 << 10))
        with ThreadPoolExecutor(1) as pool:
            small = pool.submit(list, outcomes()).result()
        self.assertEqual(small, list(outcomes()))
        self.assertEqual((small[6], small[18], small[24]), (dict, ToonError, ToonError))

    def test_calls_keep_no_memory(self):
        text, peaks = toon.encode(["x" * (1 << 20)]), []
        for _ in range(200):
            toon.encode(toon.read_reply(text))
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        self.assertLess(peaks[-1], 2 * peaks[10])


class Facts(Case):
    def test_facts_come_back_whole(self):
        table = TOONConverter.json_to_toon([FACT, FACT])
        self.assertEqual(table, command(json.dumps([FACT, FACT]), "toon-encode", "--facts"))
        self.assertEqual(TOONConverter.toon_to_json(table, TOONConverter.FACT_SCHEMA), [FACT, FACT])
        self.assertEqual(TOONConverter.validate(table), (True, []))
        self.assertEqual(TOONConverter.toon_to_json(toon_str=table), TOONConverter.toon_to_json(text=table))

    def test_no_facts_are_no_table(self):
        self.assertEqual((TOONConverter.json_to_toon([]), TOONConverter.toon_to_json("")), ("", []))
        for text in "", " \n", "\ufeff":
            self.assertEqual(TOONConverter.validate(text), (False, ["the text holds no table"]))
        self.assertEqual(toon.TOONField("title", "T"), toon.TOONField(name="title", value="T", max_width=30))

    def test_the_script_checks_that_entries_survive(self):
        def validate(text):
            done = subprocess.run([sys.executable, SCRIPT, "validate", text], capture_output=True, text=True)
            piped = subprocess.run([sys.executable, "-m", "toon_utils", "validate", "-"], input=text,
                                   capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout, done.stderr), (piped.returncode, piped.stdout, ""))
            return done.returncode, done.stdout

        store = (DATA / "store-1/entries.jsonl").read_text()
        older = json.dumps({"title": "T\u2028t", "insight": "I."}, ensure_ascii=False)
        self.assertEqual(validate("\ufeff" + store.replace("\n", "\r\n\n") + older), (0, ""))
        self.assertEqual(validate(store + json.dumps({**FACT, "summary": "a\nb", "tags": ["a,b"]})),
                         (1, "line 4: summary comes back as 'a b'\nline 4: tags comes back as ['a', 'b']\n"))
        self.assertRegex(validate(store + '{"title": ')[1], "^line 4: not JSON")
        self.assertRegex(validate(store + json.dumps({**FACT, "relevance_score": 7}))[1], "record 4 is not a fact")
        self.assertEqual(validate("")[0], 1)

    def test_the_widths_are_those_of_wrapping(self):
        header = command("[]", "toon-encode", "--facts", "--wrap").splitlines()[1]
        self.assertEqual(header, " | ".join(name.ljust(width) for name, width in toon.FACT_SCHEMA.items()))

    def test_a_released_store_comes_back(self):
        entries = list(map(json.loads, (DATA / "store-1/entries.jsonl").read_text().splitlines()))
        with self.assertWarnsRegex(ToonWarning, "leaves out those such as id"):
            facts = TOONConverter.toon_to_json(TOONConverter.json_to_toon(entries))
        self.assertEqual(facts, [{name: entry[name] for name in toon.FACT_SCHEMA} for entry in entries])

    def test_older_entries_give_what_they_have(self):
        entry = {"title": "T", "problem_solved": "P.", "insight": "I.", "key_concepts": ["k"], "url": "a.md"}
        with self.assertWarnsRegex(ToonWarning, "fact 1 has no relevance_score"):
            table = TOONConverter.json_to_toon([entry])
        self.assertEqual(TOONConverter.toon_to_json(table),
                         [{"title": "T", "summary": "P. I.", "source": "a.md", "tags": ["k"], "relevance_score": 0}])

    def test_other_columns_come_back(self):
        columns = {"tags": 5, "summary": 5, "relevance_score": 5}
        table = TOONConverter.json_to_toon([FACT], columns)
        self.assertEqual(TOONConverter.toon_to_json(table, columns), [{name: FACT[name] for name in columns}])
        self.assertEqual(self.refuses("columns", TOONConverter.toon_to_json, table + "a | b", columns).line, 4)
        self.refuses("no table", TOONConverter.toon_to_json, "# extracted_facts", columns)

    def test_other_columns_lose_nothing_in_silence(self):
        columns = {"title": 5, "summary": 5}
        table = TOONConverter.json_to_toon([{"title": "T", "what_worked": ["a", "b"]}], columns)
        saved = "\ufeff" + table.replace("summary\n", "summary\n--- | ---\n")
        self.assertEqual(TOONConverter.toon_to_json(saved.encode(), columns), [{"title": "T", "summary": "a, b"}])
        self.assertWarnsRegex(ToonWarning, "titel", TOONConverter.json_to_toon, [FACT], {"titel": 5, "tags": 5})
        self.assertWarnsRegex(ToonWarning, "comma", TOONConverter.json_to_toon, [{"tags": ["a,b"]}], {"tags": 5})
        self.refuses("empty cell", TOONConverter.json_to_toon, [{"x": ""}], {"x": 5})

    def test_a_damaged_table_gives_no_facts(self):
        table = TOONConverter.json_to_toon([FACT]) + "T | S | review | a | 7"
        self.assertEqual(self.refuses("relevance_score", TOONConverter.toon_to_json, table).line, 4)
        self.refuses("JSON", TOONConverter.toon_to_json, json.dumps([FACT]))
        self.refuses("record 1 is not a fact", TOONConverter.json_to_toon, [{**FACT, "relevance_score": 7}])
        valid, errors = TOONConverter.validate(table)
        self.assertEqual((valid, len(errors)), (False, 1))
        for text, status, output in (table, 1, errors[0] + "\n"), (table[:-1] + "1", 0, ""):
            done = subprocess.run([sys.executable, SCRIPT, "validate", text], capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout), (status, output))


if __name__ == "__main__":
    unittest.main()
