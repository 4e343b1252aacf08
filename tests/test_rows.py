import json
import os

import pytest

from chatroom.intake.rows import read_rows
from conftest import put

CSV = 'question,options,answer\n"Is café, or tea, better?",yes|no,Yes\n=1+1,yes|no,B\nThird?,yes|no,no\n'


@pytest.mark.parametrize(
    "text, hint",
    [
        (CSV + ",yes|no,no\n", "line 5: the question is empty"),
        (CSV + "Q?,yes|no,maybe\n", "line 5: the answer"),
        (CSV + "A, or B?,yes|no,no\n", "line 5: more cells"),
        (CSV + '"Open quote,yes|no,no\n', "line 5"),
        (CSV + "Q?,yes|YES,\n", "line 5"),
        ('{"question": "Q?"}\n{"question": \n', "line 2"),
        ("question,Contex\nQ?,Low load.\n", "line 1: the column `Contex` looks like a slip for `context`"),
        ("Title\nquestion;Option;answers\nQ?;a|b;a\n", "line 2: the column `Option`"),
        ("Qeustion,answer\nQ?,a\n", "`Qeustion`"),
        ('{"question": "Q?"}\n{"question": "Q?", "anwser": "a"}\n', "line 2: the column `anwser`"),
        ("prompt\nQ?\n", "no `question` column"),
    ],
)
def test_a_bad_row_is_named_before_anything_is_spent(api, cli, text, hint):
    assert hint in cli("batch", put("q.csv", text), status=2).err and not api.calls and not os.path.exists("active")


@pytest.mark.parametrize(
    "content",
    [
        CSV.replace("\n", "\r\n").encode("utf-16"),
        CSV.replace("\n", "\r"),
        ("Our questions,,\n\n" + CSV.replace("question,", " Question ,") + ",,\n").encode("utf-8-sig"),
        "sep=;\nquestion;options;answer\nIs café, or tea, better?;yes|no;Yes\n=1+1;yes|no;B\nThird?;yes|no;no\n",
        "\n".join(
            json.dumps({"question": q, "options": ["yes", "no"], "answer": a})
            for q, a in [("Is café, or tea, better?", "yes"), ("=1+1", "no"), ("Third?", "B")]
        ),
    ],
    ids=range(5),
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert repr(read_rows(put("other", content))) == repr(read_rows(put("clean.csv", CSV)))


@pytest.mark.parametrize("extra", ["id", "category", "comment", "notes", "question_id", "answered_by", "option_count"])
def test_an_unrelated_column_is_ignored(extra):
    (row,) = read_rows(put("q.csv", f"{extra},question\n7,Q?\n"))
    assert (row.question, row.context, row.options) == ("Q?", "", [])
