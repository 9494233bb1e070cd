"""The results of `fit` and `assess`, for a person."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec

from wozlab.cli.output import Output, aligned
from wozlab.reporting.words import count, count_dialogues, number, share

if TYPE_CHECKING:
    from simulator.model import FitSummary
    from simulator.reward import RewardModel
    from wozlab.api.fitting import Assessment


def _ranking(losses: dict[str, float]) -> str:
    return ", ".join(
        f"{name} {losses[name]:.3f}" for name in sorted(losses, key=losses.__getitem__)
    )


def fitted(fit: FitSummary) -> Output:
    success = "none with a goal" if fit.success is None else f"{fit.success:.0%} of them successful"
    errors, wizard = "assumed", "none"
    if fit.error_rate is not None:
        errors = f"{fit.errors_from_data:.0%} from data; {fit.error_rate:.1%} of turns misheard"
        errors += " by the understander" * (fit.errors_of == "understander")
        errors += f", and {fit.word_error_rate:.1%} of words" if fit.word_error_rate else ""
    if fit.wizard_turns:
        agreement = share(fit.wizard_agreement)
        wizard = f"imitates {count(fit.wizard_turns, 'turn')}; held-out agreement {agreement}"
    lines = [
        f"Fitted to {count_dialogues(fit.dialogues, fit.simulated)}, {success}, with "
        f"{fit.labelled_turns:,} of {count(fit.turns, 'turn')} labelled.",
        f"  Goals:   {fit.goals_from_data:.0%} from data, the rest from the prior",
        f"  User:    {fit.user}; {fit.user_from_data:.0%} from data, the rest from the prior",
        *[f"           held-out log-loss: {_ranking(fit.user_losses)}"] * bool(fit.user_losses),
        f"  Errors:  {errors}",
        *(_reward(fit.reward, fit.reported_reward) if fit.reward else ["  Reward:  standard"]),
        f"  Wizard:  {wizard}",
        *_understanding(fit),
        *fit.missing,
    ]
    return Output(lines, msgspec.structs.asdict(fit))


def _understanding(fit: FitSummary) -> Iterator[str]:
    if not fit.understanding:
        yield "  Words:   read by the study file alone, since no person has labelled a real turn"
    for title, (channel, got) in zip(("Words:", ""), fit.understanding.items(), strict=False):
        against = f", against {got.rules_accuracy:.1%}" * got.fitted
        yield (
            f"  {title:<9}{got.accuracy:.1%} of held-out {channel} turns read exactly right"
            f"{against} by the study file alone"
        )


def _reward(model: RewardModel, reported: RewardModel | None) -> Iterator[str]:
    own = f" ({reported.r2:.2f} with the subjects' own view of success)" if reported else ""
    yield f"  Reward:  {model.question}, with held-out R2 {model.r2:.2f}{own}"
    for term, (low, high) in model.intervals.items():
        yield f"           {term:<15}{model.weights[term]:+.3f} [{low:+.3f}, {high:+.3f}]"
    if model.flaw:
        yield f"           It {model.flaw}, so `learn` takes the standard reward."


def assessed(result: Assessment) -> Output:
    user, reward, realism = result.user, result.reward, result.realism
    where = f"the split {result.split}" if result.split else "subjects held out in turn"
    lines = [
        f"Held against {count_dialogues(result.dialogues, result.simulated)}, from {where}"
        + (", which it was fitted to." if result.split == "train" else "."),
        f"  User ({user.model}): log-loss {number(user.log_loss, 3)}, against "
        f"{number(user.bigram_log_loss, 3)} for a plain bigram; "
        f"precision {share(user.precision)}, recall {share(user.recall)}, "
        f"SUPER {number(user.super)}",
        *[f"  All users: {_ranking(user.models)}"] * bool(user.models),
        f"  Reward: R2 {number(reward.r2)}, or {number(reward.reported_r2)} with the subjects' own "
        f"view of success, on {count(reward.ratings, 'rating')}",
        f"  Wizard policy: agrees with {share(result.wizard_agreement)} of decisions",
        f"  Told from the corpus with AUC {number(realism.auc)}, and the unfitted agenda user with "
        f"{number(realism.agenda_auc)} (0.5 is not at all)",
        "",
        *aligned([["", "corpus", "simulated", "divergence"], *_contrasts(result)]),
        "",
        *_advice(result),
    ]
    data = msgspec.structs.asdict(result)
    return Output(lines, data | {"thin_contexts": [c._asdict() for c in result.thin_contexts]})


def _contrasts(result: Assessment) -> Iterator[list[str]]:
    e, realism = result.errors, result.realism
    if e.real_rate is not None:
        yield ["turns misheard", share(e.real_rate), share(e.simulated_rate), ""]
        yield ["truth not in the list", share(e.real_absent), share(e.simulated_absent), ""]
        yield ["list length", number(e.real_length), number(e.simulated_length), ""]
        yield [
            "confidence AUC",
            number(e.real_confidence_auc),
            number(e.simulated_confidence_auc),
            "",
        ]
    acts = {f"{kind} acts": contrast for kind, contrast in realism.acts.items()}
    for name, c in {"success": realism.success, "turns": realism.turns, **acts}.items():
        if c:
            yield [name, number(c.real), number(c.simulated), number(c.divergence)]


def _advice(result: Assessment) -> Iterator[str]:
    if result.thin_contexts:
        yield "Situations that the corpus hardly shows, where the agenda user mostly decides:"
        rows = [
            [c.system, c.user_needs, str(c.observed), share(c.share)] for c in result.thin_contexts
        ]
        yield from aligned([["the system", "the user's need", "seen", "of simulated turns"], *rows])
    enough = result.subjects
    if enough.gain is not None:
        interval = " [{:.3f}, {:.3f}]".format(*enough.gain_ci) if enough.gain_ci else ""
        yield f"The second half of the subjects took {enough.gain:.3f}{interval} off the log-loss."
    yield "More subjects " + ("may well help." if enough.more_would_help else "would hardly help.")
