"""The report's sections on the simulator and the reward model."""

from collections.abc import Iterator

from simulator.model import FitSummary
from simulator.reward import LIST_TERMS, MODALITIES
from wozlab.api.fitting import Assessment
from wozlab.reporting import figures
from wozlab.reporting.document import Block, Picture, Table
from wozlab.reporting.words import count, count_dialogues, number, share, with_interval

TERMS = {
    "success": "task success",
    "turn": "each turn",
    "offset": "intercept",
    "misheard": "each misheard turn",
    "setback": "each misunderstanding that the user noticed",
    "confirmation": "each confirmation",
}


def fitted(fit: FitSummary, available: int) -> Iterator[Block]:
    yield (
        f"It was fitted to {count_dialogues(fit.dialogues, fit.simulated)}. Its {fit.user} user "
        f"owes {fit.user_from_data:.0%} to that data, and the rest to a hand-set prior."
    )
    if available != fit.dialogues:
        yield f"The study now has {available:,} to fit to. `wozlab fit` would take them all."
    yield from fit.missing


def assessed(result: Assessment) -> Iterator[Block]:
    user, errors, realism = result.user, result.errors, result.realism
    where = f"the {result.split} split" if result.split else "subjects held out in turn"
    rows = [
        [
            "log-loss of the user's act types",
            number(user.log_loss, 3),
            f"plain bigram {number(user.bigram_log_loss, 3)}",
        ],
        ["precision of user acts", share(user.precision), ""],
        ["recall of user acts", share(user.recall), ""],
        [
            "AUC of telling it from the corpus",
            number(realism.auc),
            f"unfitted user {number(realism.agenda_auc)}",
        ],
        [
            "turns a dialogue",
            number(realism.turns.simulated),
            f"corpus {number(realism.turns.real)}",
        ],
    ]
    if success := realism.success:
        rows.append(["task success", share(success.simulated), f"corpus {share(success.real)}"])
    if errors.real_rate is not None:
        rows.append(
            ["turns misheard", share(errors.simulated_rate), f"corpus {share(errors.real_rate)}"]
        )
        aucs = errors.simulated_confidence_auc, errors.real_confidence_auc
        rows.append(["AUC of the confidence score", number(aucs[0]), f"corpus {number(aucs[1])}"])
    yield Table(
        f"The simulator against {count_dialogues(result.dialogues, result.simulated)}, "
        f"from {where}. An AUC of 0.5 is chance.",
        [["measure", "simulated", "beside"], *rows],
    )
    if realism.acts:
        acts = {kind: (c.real, c.simulated) for kind, c in realism.acts.items()}
        caption = "User acts in held-out dialogues, and in simulated ones under the wizard policy."
        yield Picture(caption, figures.as_svg(figures.act_counts(acts)))
    if thin := result.thin_contexts:
        rows = [[c.system, c.user_needs, str(c.observed), share(c.share)] for c in thin[:5]]
        yield Table(
            "Situations that the corpus hardly shows, where the prior mostly decides.",
            [["the system", "the user's need", "seen", "of simulated turns"], *rows],
        )
    verdict = "may well" if result.subjects.more_would_help else "would hardly"
    yield f"More subjects {verdict} improve the user model."


def reward(fit: FitSummary, result: Assessment | None) -> Iterator[Block]:
    if not (model := fit.reward):
        yield "There are too few ratings to fit one."
        return
    rows = [
        [TERMS.get(term, term), with_interval(model.weights[term], *interval, "+z.3f")]
        for term, interval in model.intervals.items()
    ]
    rated = count(model.ratings, "simulated rating" if fit.simulated else "rating")
    yield Table(
        f"The regression of '{model.question}' on {rated}, with 95% intervals that allow for "
        "repeated measures.",
        [["term", "weight"], *rows],
    )
    if any(term in model.costs for term in LIST_TERMS):
        rated_sizes = {k: range(low, high + 1) for k, (low, high) in model.lengths.items()}
        worth = dict(zip(MODALITIES, model.reward.lists, strict=True))
        caption = "What a list adds to the rating, over the lengths that were rated."
        yield Picture(caption, figures.as_svg(figures.list_worth(rated_sizes, worth)))
    held = (
        result and result.split and f", and {number(result.reward.r2)} on the {result.split} split"
    )
    yield (
        f"Its R² is {model.r2:.2f} on held-out subjects{held or ''}."
        + (f" It {model.flaw}, so learning takes the standard reward." if model.flaw else "")
    )
