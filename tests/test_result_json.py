import json

import pytest

import aligncombo
from aligncombo.formats.result_json import result_line
from conftest import loaded

ROWS = [
    {
        "source": 'She said "no" \\ and gave up.',
        "target": "She refused\u2028and quit, café in hand.",
    },
    {"id": 'a"\t1', "source": ["a b", "\x01", "\x85"], "target": ["a b", "😀"]},
    {"source": "Many shops closed.", "target": "A lot of stores shut.", "note": [None, "\ud800"]},
    {"source": "Hello", "target": "Hello"},
]


@pytest.mark.parametrize("edits", [False, True])
@pytest.mark.parametrize("validate", [False, True])
def test_a_line_holds_the_results_dict_and_the_users_columns(edits, validate):
    pipeline = loaded("fast") if validate else aligncombo.load("fast", validate=False)
    for row, result in zip(ROWS, pipeline.align_all(ROWS, edits=edits), strict=True):
        expected = result.to_dict() | {key: row[key] for key in row.keys() & {"note"}}
        (line,) = result_line(result).encode().decode().splitlines()
        assert json.dumps(json.loads(line)) == json.dumps(expected)
