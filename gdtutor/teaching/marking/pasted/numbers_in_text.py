"""What is a number in running text, and which numbers are no results."""

import re

from gdtutor.teaching.marking.pasted.working import without_working
from gdtutor.teaching.marking.vocabulary import COUNTER

LATER = "…"  # in place of a row's number: it is some later step

PLAIN = r"[-+]?(?:(?:[0-9]++(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|nan)\b)"
_NAME = "0-9A-Za-z_α-ω"
NUMBER = re.compile(
    rf"""(?: (?<![{_NAME}.]) | (?<=[a-z])(?=-?[0-9]\.[0-9]{{3}}) )  # not in a name, but for b0.144
    (?: -?[0-9]{{1,3}}(?:,[0-9]{{3}})+\.[0-9]+                    # 1,234.5
      | (?<![\[(,-])-?[0-9]{{1,3}}(?:,[0-9]{{3}}){{2,}}(?![,\])]) # 1,234,567
      | (?<![0-9],)-?[0-9]+,[0-9]++(?:[eE][-+]?[0-9]++)?+(?![.,]\S|[/\])])  # 0,6, but not (2,4)
      | -?[0-9]+/[0-9]+                                           # 56/3
      | (?<=[;|][ ])-?[0-9]+,[0-9]+(?!\.[0-9])                    # (1,5; 0,5)
      | {PLAIN}
    ) (?![{_NAME}]|\.[0-9])""",
    re.VERBOSE,
)
_NO_DECIMAL = r"(?!0,[0-9]++(?![.,][0-9]))"
_WHOLE = _NO_DECIMAL + r"[0-9]{1,12}+(?:,[0-9]{3}(?![0-9.]))*+(?![0-9]|\.[0-9]|[eE][-+]?[0-9])"
_THEN = r"[^\w\n.]{0,9}"
TOKEN = re.compile(
    rf"""(?P<word>{COUNTER}){_THEN}(?P<count>{_WHOLE})(?:[ ]?(?:/|of)[ ]*[0-9]+)?[\])]?  # step 3/10
    | (?<![{_NAME}.])(?P<total>{_WHOLE})
      (?: (?:st|nd|rd|th)?[ ]*{COUNTER}(?!{_THEN}{_WHOLE})        # 3 steps
        | [ ](?=[a-z]+s\b){COUNTER}(?=[ ]=)                       # w after 3 steps = 2
        | /[0-9]+[ ]\[[0-9:]+<[0-9:?]+ )                          # a progress bar
    | (?P<dots>(?<![^\s,\[])(?:\.{{3,}}|…|⋮|(?<=\n)\.(?=\n))(?![^\s,\]]))
    | {NUMBER.pattern}""",
    re.VERBOSE,
)
_NO_RESULT = re.compile(
    r"""[0-9]{1,4}(?:[-/:][0-9]+){2}(?:[.,][0-9]+)?                        # a date or a time
    | (?<![\w.])[-+]?[0-9.]++(?:[ ]?%|[ ](?:[mµμ]?s|secs?|seconds?)\b(?![ =:]+[-0-9]))  # its unit
    | (?<![\w.])[0-9]+(?=[(^*]|[ ][*×·][ ][^\W\d]\b|[ ][^\W\d](?:_?[0-9])?[,\])])  # of a formula
    | (?<=[\^*])[0-9]+(?:/[0-9]+)?(?![0-9]|\.[0-9]) | (?<![\w.])(?:[0-9]+/)?√[0-9]+
    | \([ ]?[0-9.]*[^\W\d]_?[0-9]?[ ]?[-+][ ]?[0-9.]+[ ]?\)
    | (?<![\w.])[0-9]+(?=[ ]+(?:ln|log|sin|cos|exp)[ (]) | \b1/1(?=[ ]\[)
    | (?:(?<=ln[ (])|(?<=log[ (]))[0-9.]+\)?[ ]?(?==)
    | (?<![\w.])-?[0-9]+(?=[ ]\([^\W\d]\w*[ ][-+][ ])
    | (?<=[_^]\{[tkin])[-+]1(?=\})                                         # the next index
    | [(\[][0-9.]+[ ]?(?i:marks?|points?|pts|分|点)[)\]]                      # of an exam
    | (?:[§例]|\b(?i:section|example|exercise|figure|fig\.|eq\.))[ ]?[0-9]+\.[0-9]+  # of a book
    | (?<=\w[0-9])\^\([0-9]+\)                                              # a second index
    | \[(?:[0-9]+,|,[0-9]+|\[[0-9]+\])\] | Columns?[ ][0-9].* | Out\[[0-9]+\]. # a place
    | \b\w++\.[a-z]{1,4}:[0-9]+: | (?<=\w[ ])[<>≤≥][ ]?[-0-9.e]+            # a source line, a bound
    | \b(?:randn?|zeros|ones)\([0-9, ]+                                     # a shape
    | <tf\.[^\n]{0,200}?numpy= | Parameter[ ]containing:\s* | \b[\w.]++=[ ]*None  # of a tensor
    | ,[ ]*[a-z_]+=(?:(?!nan|inf)[A-Za-z<'][^,()\s]*|\([0-9, ]*\))(?=[,)])""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"""(?m)^(?: In[ ]?\[[0-9]+\]:                                     # a notebook's cell
      | (?:[ ]+|-+>[ ])[0-9]+[ ](?=.*[a-z]\([^-0-9\[])                # a line of a traceback
      | >>+[ ](?=[A-Za-z]\([0-9:]+\)$)                                # a part of a vector
      | [\w:]*>+[ ](?![^\n]*(?::(?!.*\)$)|tensor\())(?=.*\w\w[(\[])   # a call at a prompt
    )(.*)""",
    re.VERBOSE,
)
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SAME_DIGITS = str.maketrans("0123456789", "1" * 10)
_COMMON_FACTOR = re.compile(r"(?m)^ *1\.0+(e[-+][0-9]+) +\*\n((?:[-0-9.\s]|Columns? .*)*)")
_R_POSITION = re.compile(r"(?m)^[#> ]*\[[0-9]+\] (?=[^[])")
_R_VECTOR = re.compile(r"(?m)^[#> ]*\[1\] (?![^\n]*\n[#> ]*\[2\] )")  # not a log that counts so
_INDEX = re.compile(
    r"(?<=[^\W\d_])(?:(?:\^|(?<=\b[wxθ]))\(([0-9]+)\)|(?<!Out)\[([0-9]+)\])(?= *[=:),\]])"
)
_POINT = re.compile(r"(?<![\w∇])[(\[] ?x_?([0-9]+), ?y_?\1(?:, ?z_?\1)? ?[)\]](?= ?=)")
_RAISED_INDEX = re.compile(r"(?m)^ *([^\W\d]+)\^([0-9]+)(?= *=)")
_CALL = re.compile(
    r"([∂d]\w ?/ ?[∂d] ?\w+|(?:\bgrad |∇ ?)?\bd?[A-Za-z]'?) ?\(([-+0-9.e, \[\]]{1,200})\) ?="
)
_NEXT_ENTRY = re.compile(r" for(?<=[0-9] for) (?:the )?\w+,? and (?=-?[0-9])")
_NEXT_SENTENCE = re.compile(r"(?<=[a-z0-9]\.) (?=[A-Z][a-z]+ [a-z]+ [a-z]+ )")
_COUNT_BEHIND = re.compile(rf"(?<=[0-9]) after ([0-9]+)(?![.,]?[0-9])(?: {COUNTER})?")
_SLOPE_AT = re.compile(
    r"(?i)\b(gradient|slope|derivative|d\w/d\w) at (?:\w ?= ?)?(-?[0-9.]+)(?::| is| =)"
)
# In "Step 2: compute the gradient" the steps are those of a recipe.
_SECTION = re.compile(
    r"(?im)\bstep [0-9](?=(?:[:.]| [-—–]) +[^\W\d]{3}[^0-9\n]*$)"
    r"|^[#* ]*[0-9]\.? +(?=[^\W\d]{3}[^0-9\n]*$|iter|step)"
)
_TITLED_STEP = re.compile(
    r"(?im)(?:\b(?:step|pass?o|étape|schritt|шаг) (?=[0-9]+ ?[:.—–-] )|^[#* ]*(?=[0-9]  ))([0-9]+)"
    r"(?=\W+((?:[^\W\d]{4,}|[\u3040-\ud7af]{2,})(?: [^\W\d]+){,3}))"
)


def with_values_only(text: str) -> str:
    """Without the numbers that are no results, such as times and the working of a sum."""
    text = _COMMON_FACTOR.sub(lambda m: re.sub(r"\.[0-9]+", rf"\g<0>{m[1]}", m[2]), text)
    # A long log has few kinds of line, which show quickly if there is nothing to take out.
    kinds = "\n".join(dict.fromkeys(text.translate(_SAME_DIGITS).split("\n")))
    return text if _cleaned(kinds) == kinds else _cleaned(text)


def _cleaned(text: str) -> str:
    text = _CODE.sub(lambda code: re.sub(r"[\W0-9]+", " ", code[1]) + ":", text)
    text = re.sub(r"\}(?=, ?\{)", "\n", _without_a_recipe(text.translate(_SUBSCRIPTS)))
    if len(set(_RAISED_INDEX.findall(text))) > 2:  # so they are not powers
        text = _RAISED_INDEX.sub(r"\1_\2", text)
    text = _NEXT_ENTRY.sub(", ", _NEXT_SENTENCE.sub("\n", text))
    text = _COUNT_BEHIND.sub(r" step \1\n", text.replace(" != ", "; expected "))
    text = _POINT.sub(r"point_\1", _INDEX.sub(r"_\1\2", text))
    text = _NO_RESULT.sub(" ", without_working(text))
    if _R_VECTOR.search(text):
        # A long vector goes on at a later position.
        text = _R_POSITION.sub(lambda at: "" if "[1]" in at[0] else "\b", text).replace("\n\b", " ")
    text = _SLOPE_AT.sub(r"argument \2; \1 =", text)
    # f(0.5) = 0.25 holds two results. Where decimals have points, f(4,3) has two arguments.
    comma = ", " if re.search(r"[0-9]\.[0-9]", text) else ","
    return _CALL.sub(lambda call: f"argument {call[2].replace(',', comma)}; {call[1]} =", text)


def _without_a_recipe(text: str) -> str:
    """Numbered steps that each have a title of their own are parts of one update."""
    numbered = set(_TITLED_STEP.findall(text))
    numbers, titles = ({pair[at].lower() for pair in numbered} for at in (0, 1))
    is_recipe = len(numbers) > 1 and len(titles) == len(numbered)
    return _SECTION.sub("", _TITLED_STEP.sub("", text) if is_recipe else text)
