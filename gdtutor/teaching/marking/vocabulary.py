"""The words that courses and programs use for the parts of a run."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from gdtutor.base.language import _
from gdtutor.base.numerals import TO_ASCII
from gdtutor.formula.tokens import GREEK
from gdtutor.teaching.marking.pasted.markup import without_markup

# Before or after a whole number, these make it a count of steps.
COUNTER = (
    r"(?:(?<![^\W\d])(?<!s/)(?i:steps?|it(?:er|r)s?|it[eé]ra[ctzç]\w+|epochs?|ep|[eé]po(?:ca|que|che)"
    r"|iterasi|iterasyon|adım|krok|it(?=\.[ ]?[0-9]|[ ]+[0-9]+[ ]{2})"
    r"|pass|pass?o|schritt|round|updates|update(?=[ ]+[0-9]+\b|\(s)"
    r"|итераци\w|эпох\w|шаг|گام|تکرار)(?:\(s\)|[ _](?i:number|num|no\.?))?(?![^\W\d])"
    r"|迭代|第|エポック|ステップ|반복|(?<=[0-9])(?:회|回)|(?<=[a-z])@)"
)

# Before a number, these make it a rate or a start. With a method's name they tell runs apart.
RATE = (
    r"(?:(?<![A-Za-z])(?i:lr|(?:learn(?:ing)?[ _-]?)?rate|alpha|eta|gamma|step[ _-]?size|lernrate"
    r"|taxa|tasa|taux)|(?<![^\W_])[αηγ]|学习率|學習率|学習率|步长|학습률|نرخ(?: یادگیری)?)"
)
START = r"(?:(?<![A-Za-zΔ])(?i:start\w*|init\w*|(?<![-+] )x_?0(?= ?=))|初始|初期|شروع)"
_METHODS = {
    "nesterov": r"nesterov(?: momentum)?|nag",
    "momentum": r"(?:(?:s?gd|gradient descent)\W+(?:with )?)?(?<!no )(?<!without )"
    r"(?<!sans )(?<!ohne )(?<!sin )(?<!sem )momentum",
    "adagrad": "adagrad",
    "rmsprop": "rmsprop",
    "adam": "adam",
    "newton": "newton",
    "gd": r"s?gd|vanilla|plain|(?:no|without) momentum|gradient descent",
}
METHOD = rf"(?<![A-Za-z])(?i:{'|'.join(_METHODS.values())})(?![A-Za-z]| ?= ?0\.)"

_VOCABULARY = {
    "step": "step steps iteration iterations iter iters it itr epoch epochs t k i n no index idx "
    "round paso passo schritt iterasi étape ステップ 반복 گام مرحله تکرار ردیف دور شماره",
    "cost": "cost costs loss losses j l e f mse sse ssr rss residuals error err objective "
    "bce logloss fmin fopt fval "
    "هزینه خطا زیان ضرر custo costo coste coût perte perda erro kosten verlust ошибка 损失 "
    "误差 代价 損失 誤差 비용 손실 오차",
    "validation": "val valid validation اعتبارسنجی",
    "gradient": "grad grads gradient gradients slope derivative derivatives deriv g partial "
    "gradiente derivada dérivée ableitung градиент производная "
    "مشتق شیب گرادیان 梯度 勾配 导数 기울기",
    "before": "before old current cur prev previous start atual قبل قبلی قدیم قدیمی فعلی پیش",
    "after": "after new next updated novo nuevo nouveau neu بعد بعدی جدید پس تازه",
    "weight": "w theta thetas weight weights param params parameter parameters coef coefs "
    "coefficient coefficients "
    "وزن پارامتر 权重 权值 参数 重み 가중치 peso pesos poids gewicht вес веса",
    "bias": "b bias intercept offset بایاس عرض 偏置 截距 切片 バイアス 절편 편향 sesgo biais",
    "rate": "alpha eta lr rate lambda stepsize نرخ",
    "length": "norm length magnitude طول اندازه",
    "filler": "the of wrt to at for value function train training total mean squared square sum "
    "half log number rounded approx learning is was are now with and in "
    "final last initial found history values 值 函数 最终 最終 初始 起始 初期 当前 최종 초기 "
    "یادگیری از تابع مقدار مبدا مبدأ به نسبت جزئی میانگین مربع مربعات",
}
MEANING = {word: meaning for meaning, words in _VOCABULARY.items() for word in words.split()}
# Chinese and Japanese put no spaces between words.
_UNSPACED = re.compile("|".join(word for word in MEANING if word >= "\u3040"))
_SPELLED = str.maketrans(
    {letter: f" {name}" for name, letter in GREEK.items()}
    | {"∂": " d", "∇": " grad ", "ي": "ی", "ك": "ک", "′": "'", "’": "'", "#": " no "}
    | {"‖": "|", "\u0302": "hat", "ŷ": "yhat"}
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b([mvy])[_ ]hat", r"\1hat"),
        (r"[{}*]", ""),
        (r"\b(?:i\.e|e\.g)\b", "namely"),
        (r"\w*\s*''(?:\s*\(.*?\))?", " curvature "),
        (r"grad\s*(?:\^2?|2)(?![0-9])(?=\s*[jlf]\b)", " curvature "),
        (r"\bd_([a-z]+_?[0-9]*) [jlf]\b|\bd_([mcwb])\b", r" grad \1\2"),
        (r"\bf_([xyz])\b", r"grad \1"),
        (r"\be\^", "exp "),
        (r"\|+([^|]+)\|+", r" norm \1 "),
        (r"تتا", "theta"),
        (r".*\b(?:min|max|opt)im\w+(?: \w+){,2} at$", "weight"),
        (r"grad(?:ient)?[\s_]*descent|\b(?:by|from|after|before|using|with) gradient\b", " "),
        (r"^(\s*[a-z]+_?[0-9]*)\s*(?:-\s*(?:alpha|eta|η|lr)\b|←|:=|<-).*", r"\1 after"),
        (r"[_^]?\(?[tkin]\s*\+\s*1\)?", " after "),
        (r"[_^]?\(?[tkin]\s*-\s*1\)?", " before "),
        (r"(?<=[a-z0-9])(?:[_^]\(?|\()[tkin]\b\)?", " "),
        (r"^\s*g\s*\((?!after|before| )[^)]*\)\s*$", "gof"),  # g(x) is as often the cost
        (r"\b[jlf]\s*'(?:\s*\(.*?\))?|\bd[jlf]\s*\(.*?\)(?!\s*/)", " grad "),
        (r"\bd\s*(?:[jlfecyz]|loss|cost|mse|(?=/))\s*[/_]?\s*d\s*(?=[a-z])", " grad "),
        (r"\b(j|l|f|e|cost|loss|mse)\s*\((?![^)]*(?:before|after|old|new))[^)]*\)", r" \1 "),
        (r"'", " after "),
        (r"\b(w|theta)(new|old|next|prev)", r"\1 \2"),
        (r"(?<=[a-z])[\s_\[(]+(?=[0-9])", ""),
        (r"^\s*(?:step[\s_]*(?:size|length)|(?:طول|اندازهٔ?) گام)", "alpha"),
    )
]
_VAGUE = re.compile(
    r"epoch|index|idx|no\b|#|ردیف|(?:the |new )*(?:err|residual)|e(?:$| ?=)"
    r"|خطا|ошибка|误差|誤差|오차",
    re.IGNORECASE,
)
_PARTS_OF_A_COST = {"sum", "total", "sse", "rss", "ssr", "example", "sample", "error", "residuals"}
_WORD = re.compile(r"[^\W_]+")
_START = re.compile(
    r"start|init|begin|شروع|آغاز|اولیه|inici|初始|起始|初期|초기|началь", re.IGNORECASE
)
_END = re.compile(
    r"final|\blast|result|found|optim|minimum|solution|learn[et]|converged"
    r"|نهایی|最终|最終|最后|최종|итог",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"(?:run|wall|cpu)?time(?:s|stamp)?|ts|date|clock|elapsed|took|duration|dt|ms|secs?"
    r"|(?:milli)?seconds|minutes|speed|throughput|mem|memory|progress|rows|batch|samples|examples"
    r"|seed|shape|acc|accuracy|precision|recall|auc|f1|mae|mape|rmse|r2|score|tol|tolerance"
    r"|stable|eigenvalues?|condition|lipschitz|absolute|change|delta|threshold"
    r"|زمان|مدت|ثانیه|ساعت|تاریخ|دقت|سطرها|zeit|dauer|temps|tiempo|tempo|время|.*(?:耗时|用时|时间).*"
)
_OTHER_ANSWER = re.compile(
    r"should|want|(?:text)?book|test|pr[eé](?:d|vis)\w*|true|actual|real|expected|target|exact|analytic\w*|closed|equations?"
    r"|ols|lm|excel|sklearn|scikit|lstsq|polyfit|بینی|واقعی|.*(?:预测|預測|予測|예측|真实|实际|실제).*"
)


@lru_cache(maxsize=1024)
def words_of(heading: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", without_markup(heading[:100])).translate(TO_ASCII).lower()
    text = _UNSPACED.sub(r" \g<0> ", text.translate(_SPELLED))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return tuple(_WORD.findall(text))


def says(heading: str, meaning: str) -> bool:
    """Whether it holds a word such as "before" or "after"."""
    return any(MEANING.get(word) == meaning for word in words_of(heading))


@lru_cache(maxsize=256)
def is_counter(label: str) -> bool:
    """Whether its last word, other than one such as "number", is one for a step."""
    meanings = (MEANING.get(word) for word in reversed(words_of(label)))
    return next((meaning for meaning in meanings if meaning != "filler"), "") == "step"


@lru_cache(maxsize=256)
def names_start(label: str) -> bool:
    return label == _("start") or bool(_START.search(label))


@lru_cache(maxsize=256)
def names_end(label: str) -> bool:
    return bool(_END.search(label))


def method_named(name: str) -> str:
    """The optimiser's key, or ""."""
    return next((key for key, own in _METHODS.items() if re.fullmatch(own, name.lower())), "")


def is_vague(heading: str) -> bool:
    """Such as "error" or "index", which people use for more than one thing."""
    return bool(_VAGUE.match(heading))


@lru_cache(maxsize=256)
def is_aside(label: str) -> bool:
    """Whether it names a time, a score, a setting, or an answer that is not the run's."""
    label = re.sub(r"\[[0-9]+\]$", "", label)  # or f[1] would be the F1 score
    label = re.sub(r"(?i)\bmae\b(?=.*(?:loss|cost))", "", label)  # which is then the cost
    is_measure = any(map(_MEASURE.fullmatch, words_of(label))) or label.endswith("(s)")
    return is_measure or says(label, "rate") or says(label, "validation") or is_other_answer(label)


def says_only_when(label: str) -> bool:
    """As "and after" does, in a sentence."""
    meanings = [MEANING.get(word) for word in words_of(label)]
    return "filler" in meanings and {*meanings} <= {"filler", "before", "after"}


def names_whole_cost(label: str) -> bool:
    """Of a label that has a word for the cost: it is no sum on the way, and no one example's."""
    words = words_of(label)
    has_a_word = any(MEANING.get(word) == "cost" and word[2:] for word in words)
    return has_a_word and not is_vague(label) and _PARTS_OF_A_COST.isdisjoint(words)


def is_other_answer(label: str) -> bool:
    """Such as a prediction, or the weights that were expected. A title can say so of a line."""
    words = words_of(label.replace("at test", ""))  # a cost at test weights is the run's
    return any(map(_OTHER_ANSWER.fullmatch, words))


def names_run(label: str, parameters: Collection[str]) -> bool:
    """Whether it holds a word for a weight, a derivative or the cost."""
    words = words_of(label)
    stems = {word.rstrip("0123456789") for word in words}
    is_own = any("".join(words_of(name)) in words for name in parameters) or "m" in words
    meanings = {MEANING.get(stem) for stem in stems} & {"weight", "bias", "gradient", "cost"}
    return bool(is_own or meanings) and not is_aside(label)


@lru_cache(maxsize=256)
def column_name(label: str) -> str:
    """What the labels of one column share, as "Initial w" and "final w:" do."""
    if says(label, "cost") and not says(label, "gradient") and not is_aside(label):
        return "cost"
    words = re.findall(r"[\w∂∇][\w/∂'.\[\]]*", re.sub(r"(?<=\S)\(.*", "", label.lower()))
    words = [word for word in words if not says(word, "filler")] or words or [""]
    is_a_name = says(words[-1], "weight") or len(words[-1]) < 3
    return words[-1] if is_a_name and not says(label, "gradient") else " ".join(words)
