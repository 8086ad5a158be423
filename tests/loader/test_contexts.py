import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.loader.contexts import read_context, write_context

NAMES = ["None", "=1+1", "'=x", 'a "b", c; d', "007", "中文 😀", "x", "1", "B", "-", "`{}`", "total"]


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_context(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("contexts/livingbeings_en.cxt", (8, 9)),
        ("contexts/liveinwater.csv", (8, 9)),
        ("contexts/Diagnosis.ctx", (120, 17)),
        ("contexts/crlf_10x100.cxt", (10, 100)),
        ("contexts/mushroom.dat.gz", (8124, 119)),
        ("ssh21/nejdl.cxt", (387, 22)),
    ],
)
def test_real_contexts(data, name, shape):
    assert read_context(data / name).incidence.shape == shape


@pytest.mark.parametrize("name", ["a.cxt", "a.csv", "a.cxt.gz"])
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=5)), st.permutations(NAMES))
def test_what_is_written_reads_back(tmp_path, name, incidence, names):
    context = Context(incidence, names[: incidence.shape[1]], names[-len(incidence) :])
    write_context(context, tmp_path / name)
    back = read_context(tmp_path / name)
    assert (back.attributes, back.objects) == (context.attributes, context.objects)
    assert np.array_equal(back.incidence, incidence)


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=5)).filter(np.any))
def test_fimi_keeps_every_object_and_the_attributes_in_use(tmp_path, incidence):
    write_context(Context(incidence, NAMES[: incidence.shape[1]]), tmp_path / "a.dat")
    assert np.array_equal(read_context(tmp_path / "a.dat").incidence, incidence[:, incidence.any(axis=0)])


def test_a_spreadsheet_will_not_run_a_name(tmp_path):
    write_context(Context(np.array([[True]]), ["=1+1"], ["@a"]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == '"object","\'=1+1"\n"\'@a",1\n'


@pytest.mark.parametrize(
    ("text", "objects"),
    [
        (",a,b,c\np,X,,x\nq,,X,\n", ["p", "q"]),
        ("a,b,c\np,TRUE,FALSE,TRUE\nq,FALSE,TRUE,FALSE\n", ["p", "q"]),
        ("a,b,c,name\n1.0,0.0,1E+00,p\n0,1,0,q\n", ["p", "q"]),
        ("a,b,c\n1,0,1\n0,1,0\n", None),
    ],
)
def test_marks_and_names(tmp_path, text, objects):
    context = read(tmp_path, "a.csv", text)
    assert (context.attributes, context.objects) == (["a", "b", "c"], objects)
    assert context.incidence.tolist() == [[True, False, True], [False, True, False]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", ",a,b\np,1,0.3\n", "line 2: '0.3' under 'b'"),
        ("a.csv", "a,b,remark\n1,0,ok\n0,1,ok\n", "'ok' under 'remark'"),
        ("a.csv", ",a,a\np,1,0\n", "named 'a'"),
        ("a.csv", "a,b\nX,\n,\n,X\n", "line 3: this empty row"),
        ("a.cxt", "B\n\n2\n1\n\np\nq\na\nX\n", "correct the counts"),
        ("a.cxt", "B\n\n1\n2\n\np\na\nb\nX?\n", "line 9"),
        ("a.cxt", "B\n\n999999\n999999\n\n", "past the limit"),
        ("a.dat", "1 2\n3 x\n", "line 2"),
    ],
)
def test_faults(tmp_path, name, text, message):
    with pytest.raises(TopicLatticeError, match=message):
        read(tmp_path, name, text)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", ",a,b\np,1,0\nq,1,1\nTotal,2,1\n", "totals"),
        ("a.csv", ",a,b\np,1,0\nq,,1\n", "empty cells"),
        ("a.dat", "\n1 2\n\n   \n", r"blank line \(1\)"),
    ],
)
def test_guesses_are_told(tmp_path, name, text, message):
    with pytest.warns(TopicLatticeWarning, match=message):
        assert len(read(tmp_path, name, text).incidence) == 2


@pytest.mark.parametrize(("name", "message"), [("a.png", "end its name"), ("absent/a.cxt", "Cannot write")])
def test_unwritable(tmp_path, name, message):
    with pytest.raises(TopicLatticeError, match=message):
        write_context(Context(np.array([[True]]), ["a"]), tmp_path / name)
