"""The Python package, with the wheel's command or else the one on PATH."""

import json
import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import definienda
from definienda import DefiniendaWarning, InputError

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
TEXT = "A graph is called bipartite if it has no odd cycle."
GIRTH = "The *girth* of a graph is the length of its shortest cycle."
model = definienda.load(device="cpu")


def terms(found):
    return [own.term for own in found]


def child():
    return model._process._child.process


class Finding(unittest.TestCase):
    def test_offsets_are_code_points(self):
        text = "𝒢 😀\u2028\r\n\n" + TEXT
        (span,) = definienda.tag(text)
        self.assertEqual(text[span.start : span.end], "bipartite")
        self.assertEqual([span.label], model.labels)

    def test_each_of_a_list_has_its_result(self):
        texts = [""] * 300 + [TEXT, FIXTURES / "paper.pdf", TEXT]
        *empty, first, paper, last = model.tag(iter(texts))
        self.assertEqual((empty, terms(first), last), ([[]] * 300, ["bipartite"], first))
        cage = paper[terms(paper).index("cage")]
        self.assertEqual((cage.page, paper.texts[cage.file][cage.start : cage.end]), (2, "cage"))

    def test_options(self):
        self.assertEqual(
            terms(model.tag(f"<!-- {TEXT} -->\n\n{GIRTH}", syntax="markdown")), ["girth"]
        )
        text = "The girth of a graph is the length of its shortest cycle."
        given, none = model.tag([text, text], emphasis=[[(4, 9)], []])
        self.assertEqual(terms(given), ["girth"])
        self.assertNotEqual(given, none)
        self.assertEqual(definienda.load(device="cpu", min_score=1).tag(TEXT), [])

    def test_glossary(self):
        entries = {own.term: own for own in model.glossary(FIXTURES / "paper.pdf")}
        self.assertEqual(entries["BFS"].meaning, "breadth-first search")
        self.assertEqual((entries["$n$"].kind, entries["girth"].uses), ("symbol", 3))

    def test_paths_follow_the_working_directory(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "-").write_text(r"\input{part} \input{gone} Café.", "latin-1")
            Path(folder, "part.tex").write_text(TEXT)
            before = os.getcwd()
            os.chdir(folder)
            try:
                with self.assertWarnsRegex(DefiniendaWarning, "gone") as caught:
                    (span,) = model.tag(Path("-"), syntax="latex", encoding="latin1")
                with self.assertWarnsRegex(DefiniendaWarning, "pathlib"):
                    model.tag("part.tex")
            finally:
                os.chdir(before)
        self.assertEqual((span.file, caught.filename), ("part.tex", __file__))

    def test_json_lines(self):
        rows = model.tag_jsonl([json.dumps({"id": 7, "text": TEXT}) + "\n"] + ["\n"] * 299 + ["{"])
        row = json.loads(next(rows))
        self.assertEqual((row["id"], row["spans"][0]["term"]), (7, "bipartite"))
        self.assertRaisesRegex(InputError, "^line 301: ", next, rows)

    def test_views_escape_the_text(self):
        text = "A graph is called bipartite if it has no <script> cycle."
        self.assertIn(">bipartite</mark>", model.tag([text])._repr_html_())
        for result in model.tag(text), model.glossary(text):
            self.assertIn("&lt;script&gt;", result._repr_html_())
            self.assertEqual(pickle.loads(pickle.dumps(result))._repr_html_(), result._repr_html_())

    def test_bad_input_leaves_the_model_loaded(self):
        model.tag("")
        first = child()
        for error, message, source, options in [
            (TypeError, "not bytes", b"%PDF", {}),
            (TypeError, "text 1 must be", ["", None], {}),
            (InputError, "surrogate", "a\ud800", {}),
            (InputError, "must be text, markdown", "", {"syntax": "word"}),
            (InputError, "^text 1: .* past the text", ["", "a"], {"emphasis": [None, [(0, 9)]]}),
            (InputError, "1 texts", ["a"], {"emphasis": []}),
            (InputError, "its own", "a", {"emphasis": [], "syntax": "html"}),
            (InputError, "a corpus", FIXTURES / "definitions-dev.jsonl", {}),
            (OSError, "gone.pdf", Path("gone.pdf"), {}),
        ]:
            self.assertRaisesRegex(error, message, model.tag, source, **options)
        self.assertEqual((terms(model.tag(TEXT)), child()), (["bipartite"], first))

    def test_bad_options(self):
        self.assertRaisesRegex(definienda.ModelError, "no model", definienda.load, FIXTURES)
        self.assertRaisesRegex(
            definienda.DeviceError, "(?i)cuda", definienda.load, device="cuda:99"
        )
        self.assertRaisesRegex(InputError, "abacus", definienda.load, device="abacus")
        self.assertRaisesRegex(definienda.Error, "be started", definienda.load, binary=FIXTURES)


class Lifetime(unittest.TestCase):
    def test_threads_get_their_own_answers(self):
        with ThreadPoolExecutor(4) as pool:
            found = pool.map(model.tag, [" " * count + TEXT for count in range(8)])
        self.assertEqual([span.start for (span,) in found], list(range(18, 26)))

    def test_other_processes_get_their_own_child(self):
        expected, first = model.tag(TEXT), child()
        for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
            # As if another thread were in a call.
            with model._process._lock, multiprocessing.get_context(method).Pool(1) as pool:
                for call in model.tag, tag_with_global:
                    self.assertEqual(pool.apply_async(call, [TEXT]).get(300), expected)
        self.assertEqual((model.tag(TEXT), child()), (expected, first))

    def stop_a_call(self, stop, error):
        """The thread can only stop it because the GIL is free."""
        model.tag("")
        first = child()

        def wait_and_stop():
            while not model._process._lock.locked():
                time.sleep(0.01)
            time.sleep(0.1)
            stop()

        threading.Thread(target=wait_and_stop, daemon=True).start()
        self.assertRaises(error, model.tag, "\n\n".join([TEXT] * 20_000))
        self.assertIsNotNone(first.poll())
        self.assertEqual(terms(model.tag(GIRTH, syntax="markdown")), ["girth"])

    def test_a_crash(self):
        self.stop_a_call(lambda: child().kill(), definienda.Error)

    @unittest.skipIf(os.name == "nt", "it sends a signal")
    def test_ctrl_c(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.stop_a_call(lambda: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt)

    def test_the_child_ends_with_its_model(self):
        with definienda.load(device="cpu") as own:
            first = own._process._child.process
        self.assertEqual(terms(own.tag(TEXT)), ["bipartite"])
        second = own._process._child.process
        del own
        self.assertNotIn(None, [first.poll(), second.poll()])


def tag_with_global(text):
    return model.tag(text)
