from collections import Counter

from dshkeep.present import problems


def test_no_feature_takes_another_s_problem_code():
    codes = Counter(code for file in problems._FILES for code in file.WORDS)
    assert [code for code, count in codes.items() if count > 1] == []
