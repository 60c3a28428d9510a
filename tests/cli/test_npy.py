"""Reading .npy files."""

import io
import os
import struct

import numpy as np
import pytest
from command import DTYPES, assert_same, npy_bytes
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

VALUES = np.array([1.5, -2.5])
GOOD_HEADER = "{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }"


def with_header(text):
    header = text.encode("latin-1") + b"\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + VALUES.tobytes()


def edited(old, new):
    return with_header(GOOD_HEADER.replace(old, new))


def npz_bytes():
    stream = io.BytesIO()
    np.savez(stream, x=VALUES)
    return stream.getvalue()


def read(plait, contents):
    (plait.folder / "x.npy").write_bytes(contents)
    return plait.array("x", "x=x.npy")


def refusal(plait, contents):
    (plait.folder / "bad.npy").write_bytes(contents)
    message = plait.error("run", "x", "x=bad.npy")
    assert message.startswith("plait: bad.npy: ")
    return message


@given(
    array=hnp.arrays(
        st.sampled_from(list(DTYPES.values())), hnp.array_shapes(min_dims=0, max_dims=5, min_side=0)
    ),
    byte_order=st.sampled_from("<>"),
    order=st.sampled_from("CF"),
    version=st.sampled_from([(1, 0), (2, 0), (3, 0)]),
)
def test_any_array_survives_a_round_trip(plait, array, byte_order, order, version):
    stored = array.astype(array.dtype.newbyteorder(byte_order), order=order)
    assert_same(read(plait, npy_bytes(stored, version)), array)


@pytest.mark.parametrize("dtype", ["u1", ">i2", "<f4", ">u4", ">f8"])
@pytest.mark.parametrize(
    "shape", [(131, 257), (9001, 3), (2, 9001), (3, 2001, 3), (33, 1, 17, 41), (2,) * 14], ids=str
)
def test_fortran_order_across_tiles(plait, shape, dtype):
    array = np.random.default_rng(1).integers(0, 2**31, shape).astype(dtype, order="F")
    assert_same(read(plait, npy_bytes(array)), array)


@pytest.mark.parametrize(
    "header",
    [
        '{"shape":(2,),"fortran_order":True,"descr":"<f8"}',
        "{ 'descr' : '=f8' ,\t'fortran_order' : False , 'shape' : ( 2L , ) }",
        *[GOOD_HEADER + " " * padding for padding in range(8)],
    ],
)
def test_other_writers_headers_and_alignments(plait, header):
    assert_same(read(plait, with_header(header)), VALUES)


def test_trailing_bytes_are_ignored(plait):
    assert_same(read(plait, npy_bytes(VALUES) + b"more"), VALUES)


def test_pipe_on_standard_input(plait):
    array = np.arange(300_000, dtype=">i4").reshape(500, 600).T
    assert_same(plait.array("x", "x=/dev/stdin", input=npy_bytes(array)), array)


def test_two_arrays_from_one_pipe(plait):
    stream = npy_bytes([1, 2]) + npy_bytes([10, 20])
    assert plait.text("a + b", "a=/dev/stdin", "b=/dev/stdin", input=stream) == "[11, 22]\n"


def test_process_substitution(plait):
    reader, writer = os.pipe()
    os.write(writer, npy_bytes(VALUES))
    os.close(writer)
    assert_same(plait.array("x", f"x=/dev/fd/{reader}", pass_fds=[reader]), VALUES)
    os.close(reader)


REFUSALS = [
    (npy_bytes(np.complex64([1])), "complex64"),
    (npy_bytes(np.complex128([1])), "complex128"),
    (npy_bytes(np.float16([1])), "float16"),
    (npy_bytes(np.zeros(1, "i4,f8")), "structured"),
    (npy_bytes(np.array([None])), "Python objects"),
    (npy_bytes(np.array(["text"])), "strings ('<U4')"),
    (npy_bytes(np.array([b"text"])), "strings ('|S4')"),
    (npy_bytes(np.zeros(1, "M8[s]")), "datetimes"),
    (npz_bytes(), ".npz"),
    (b"", "is empty"),
    (b"year,price\n1997,3.82\n", "not a .npy file"),
    (npy_bytes(VALUES)[:-1], "needs 16 bytes of data, but it has 15"),
    (b"\x93NUMPY\4\0" + bytes(100), "version 4.0"),
    (b"\x93NUMPY\2\0\xff\xff\xff\xff", "header of 4294967307 bytes"),
    (edited("<f8", "<i3"), "unknown type ('<i3')"),
    (edited("<f8", ""), "unknown type ('')"),
    (edited("False", "0"), "True or False"),
    (edited("(2,)", "(-2,)"), "whole numbers"),
    (edited("(2,)", "(1 2)"), "whole numbers"),
    (edited("(2,)", f"({2**32}, {2**32})"), "too large"),
    (edited("(2,)", f"({2**64 + 2},)"), "too large"),
    (edited("(2,)", f"({2**50},)"), "truncated"),
    (edited("(2,)", str((1,) * 65)), "more than 64 dimensions"),
    (edited("'shape': (2,), ", ""), "the keys"),
    (edited("'shape': (2,)", "'descr': '<f8'"), "once each"),
    (edited("}", "'more': 1}"), "to end"),
]


@pytest.mark.parametrize(("contents", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_refusal_names_the_file_and_the_cause(plait, contents, cause):
    assert cause in refusal(plait, contents)


@pytest.mark.parametrize("length", [3, 8, 11, 12, 127, 128, 143])
def test_truncation(plait, length):
    contents = npy_bytes(VALUES)[:length]
    assert "truncated" in refusal(plait, contents)
    assert "truncated" in plait.error("run", "x", "x=/dev/stdin", input=contents)


@pytest.mark.parametrize(("path", "cause"), [(".", "Is a directory"), ("no.npy", "No such file")])
def test_unreadable_path(plait, path, cause):
    assert f"{path}: cannot read: {cause}" in plait.error("run", "x", f"x={path}")


def test_damage_to_any_byte_of_the_header_is_noticed(plait):
    contents = with_header(GOOD_HEADER)
    for at in range(len(contents) - VALUES.nbytes):
        assert refusal(plait, contents[:at] + b"\xff" + contents[at + 1 :])
