"""Generated JSON, with the strings and numbers that break hashes and parsers made likely."""

from hypothesis import strategies as st

AWKWARD = [
    *'"\\/\0\t\n\r\x1b\x7f\x85\xa0 \u200b\u2028\u202e\ue000\ufeff\uffff😀\U000e0041',
    "1e5,",
    "1.0]",
    "null}",
]
text = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=4).map("".join)
floats = st.floats(allow_nan=False, allow_infinity=False) | st.builds(
    lambda digits, power: float(f"{digits}e{power}"), st.integers(-999, 999), st.integers(-25, 25)
)


def json_of(strings, integers):
    return st.recursive(
        st.none() | st.booleans() | integers | floats | strings,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(strings, inner, max_size=4),
        max_leaves=12,
    )


plain_json = json_of(text, st.integers(-(2**53) + 1, 2**53 - 1))
any_json = json_of(text | text.map("{}\ud800".format), st.integers() | st.integers(2**63 - 2, 2**64 + 2))


def mutations(samples, pieces):
    """A sample with a few spans cut, repeated, or replaced by one of `pieces` or by random bytes."""

    @st.composite
    def mutated(draw):
        data = draw(st.sampled_from(samples))
        random = draw(st.randoms(use_true_random=True))
        for _ in range(draw(st.integers(1, 3))):
            start = random.randint(0, len(data))
            if random.random() < 0.4:
                start = data.rfind(b"\n", 0, start) + 1
            end = start + random.choice([0, 0, 1, 2, 4, 40, 400])
            filling = random.choice([b"", data[start:end] * 2, random.choice(pieces), random.randbytes(1)])
            data = data[:start] + filling + data[end:]
        return data

    return mutated()
