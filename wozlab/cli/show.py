"""Each command's result, as lines for a person and as JSON for a script."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from wozlab.cli.models import fitted
from wozlab.cli.output import Output, aligned
from wozlab.reporting.words import (
    ERROR_SOURCES,
    count,
    count_dialogues,
    share,
    verdict,
    with_interval,
)

if TYPE_CHECKING:
    from simulator.assembly import Setup
    from woz_core.corpus.erasure import Withdrawn
    from woz_core.corpus.records import Dialogue
    from woz_core.exporting.writing import Exported
    from woz_core.importing.adding import Imported
    from woz_web.server import Links
    from wozlab.api.demonstration import Demonstrated
    from wozlab.api.learning import Learned
    from wozlab.api.policies import Evaluation
    from wozlab.api.reporting import Report
    from wozlab.api.safekeeping import BackedUp
    from wozlab.api.studies import Checked

SHOWN_VALUES = 8


def started(study: Checked, folder: Path) -> Output:
    lines = [
        *checked(study).lines,
        f"Edit {folder / 'study.yaml'}, then run `wozlab serve {folder}`.",
    ]
    return Output(lines, asdict(study))


def checked(study: Checked) -> Output:
    named = f", named by the column '{study.name_column}'" if study.name_column else ""
    lines = [f"{study.title.strip()}: valid, with {study.entities:,} entities{named}."]
    for slot, values in study.slots.items():
        more = ", ..." if len(values) > SHOWN_VALUES else ""
        lines.append(f"  {slot} ({len(values):,}): {', '.join(values[:SHOWN_VALUES])}{more}")
    if study.requestable:
        lines.append(f"Subjects can also ask for: {', '.join(study.requestable)}.")
    lines.append(
        f"Each subject gets {count(study.tasks, 'task')}, in one of these orders of conditions:"
    )
    lines += [f"  {number}. {' > '.join(order)}" for number, order in enumerate(study.orders, 1)]
    return Output([*lines, *study.notes], asdict(study))


def links(at: Links) -> Output:
    lines = [
        "Serving. Open each link in a window of its own; Ctrl+C stops the server.",
        f"  Researcher (secret):  {at.researcher}",
        f"  Wizard (secret):      {at.wizard}",
        *[f"  Typist (secret):      {at.typist}"] * bool(at.typist),
        f"  Subjects:             {at.subject}",
        f"  Pilot subjects:       {at.pilot}",
        *[f"  Chat with the learned policy (secret):  {at.chat}"] * bool(at.chat),
    ]
    if not at.subject.startswith(("https:", "http://127.", "http://localhost:", "http://[::1]")):
        lines.append("This is plain HTTP, which others on the network can read. Over the internet,")
        lines.append("put an HTTPS proxy in front, and name it with --url.")
    return Output(lines, {f"{role}_url": url for role, url in at._asdict().items()})


def backed_up(result: BackedUp) -> Output:
    lines = [
        f"Copied the study, with {count(result.sessions, 'session')}, to {result.path}.",
        "It holds subjects' data and the keys. To go back to it, use that folder as the study.",
        "It was read back, with these problems:" if result.problems else "It was read back whole.",
        *(f"  {problem}" for problem in result.problems),
    ]
    return Output(lines, asdict(result))


def revoked(whose: str, key: str) -> Output:
    line = f"Everyone who used the old key is signed out. The {whose}'s new key is {key}"
    if whose == "subjects":
        line = "The old links have ended, but subjects who have begun can go on."
    return Output([line, "The dashboard and `wozlab serve` show the new links."], {"key": key})


def withdrawn(result: Withdrawn) -> Output:
    lines = [f"Erased {', '.join(result.subjects)}: {count(result.dialogues, 'dialogue')}."]
    if result.backups:
        lines.append(f"They are erased from {count(len(result.backups), 'backup')} too.")
    if result.earlier:
        lines.append("These were made before, and may hold their words. Delete or remake them:")
    return Output(
        [*lines, *(f"  {path}" for path in result.earlier), *result.notes], asdict(result)
    )


def imported(result: Imported) -> Output:
    added = f"Added {count(result.dialogues, 'dialogue')} with {count(result.turns, 'user turn')}."
    return Output([added, *result.notes], asdict(result))


def exported(result: Exported, out: Path, payments: bool, verbatim: bool) -> Output:
    if payments:
        return Output(
            [f"Wrote the payment list to {out}. Keep it apart from the corpus."], asdict(result)
        )
    dialogues = count_dialogues(result.dialogues, result.simulated)
    lines = [
        f"Wrote {dialogues} with {count(result.turns, 'user turn')}, and a codebook, to {out}.",
        "Nothing was redacted."
        if verbatim
        else f"E-mail addresses, phone numbers and listed words redacted: {result.redacted:,}.",
        *[f"It holds {count(result.recordings, 'recording')}."] * bool(result.recordings),
        *result.notes,
    ]
    return Output(lines, asdict(result))


def simulator_lines(setup: Setup, with_rate: bool = True) -> list[str]:
    corpus = count_dialogues(setup.fitted_to, setup.simulated_corpus)
    rate = f" at {setup.error_rate:.0%} errors{ERROR_SOURCES[setup.error_source]}" * with_rate
    why = f" ({setup.why_standard})" if setup.why_standard else ""
    return [
        f"Simulator: {setup.user} user, {setup.channel} channel{rate}; "
        + (f"corpus of {corpus}." if setup.fitted_to else "no corpus."),
        f"Reward: {setup.reward}{why}.",
    ]


def learned(result: Learned) -> Output:
    ending = {True: ", until it converged", False: ", without converging", None: ""}
    corpus = f"{result.corpus_dialogues:,} of the corpus's dialogues"
    simulated = f"{count_dialogues(result.dialogues, True)} ({count(result.turns, 'turn')})"
    sources = [corpus] * bool(result.corpus_dialogues) + [simulated] * bool(result.dialogues)
    headline = (
        f"Learned {result.name}@{result.version} from {' and '.join(sources)}"
        f"{ending[result.converged]}."
    )
    parts = f"Learner: {result.algorithm}; {result.tracker} tracker, {result.summary} summary."
    data = {key: value for key, value in vars(result).items() if key != "outcomes"}
    data["gaps"] = [gap._asdict() for gap in result.gaps]
    for key, estimate in (("forecast", result.forecast), ("lead", result.lead)):
        data |= {key: estimate and estimate.mean, f"{key}_ci": estimate and estimate[1:]}
    lines = [headline, parts, *simulator_lines(result.simulator), "", *_trust(result)]
    return Output(lines, data)


def _trust(result: Learned) -> Iterator[str]:
    yield f"Forecast: {with_interval(*result.forecast, '.1f')} a dialogue. {verdict(result)}"
    if result.outside > 0.9995:
        yield "All its decisions lie outside the data, so it keeps close to the handcrafted rules."
        return
    yield f"{result.outside:.1%} of its decisions lie outside the data" + ".:"[bool(result.gaps)]
    if result.gaps:
        rows = [[gap.action, gap.state, str(gap.observed), share(gap.share)] for gap in result.gaps]
        yield from aligned([["action", "where", "seen", "of decisions"], *rows])
        yield "A further round with `explore` in its condition would collect these."


def evaluated(result: Evaluation) -> Output:
    width = max(map(len, result.policies))
    lines = [
        f"Forecasts from {count_dialogues(result.dialogues, True)} a policy. The 95% intervals "
        "include the simulator's own uncertainty.",
        f"  {'policy':<{width}}  {'reward':<25}{'success':<25}turns",
    ]
    policies: dict[str, dict[str, object]] = {}
    for name, score in result.policies.items():
        reward = "{:6.2f} [{:.2f}, {:.2f}]".format(*score.reward)
        success = "{:6.1%} [{:.1%}, {:.1%}]".format(*score.success)
        turns = "{:5.2f} [{:.2f}, {:.2f}]".format(*score.turns)
        lines.append(f"  {name:<{width}}  {reward:<25}{success:<25}{turns}")
        policies[name] = {}
        for key, (mean, *interval) in score._asdict().items():
            policies[name] |= {key: mean, f"{key}_ci": interval}
    first = next(iter(result.policies))
    for name, lead in result.lead.items():
        lines.append(f"{first} less {name}: {lead.mean:+.2f} [{lead.low:+.2f}, {lead.high:+.2f}]")
        policies[name] |= {"behind_first": lead.mean, "behind_first_ci": lead[1:]}
    data = {"dialogues": result.dialogues, "policies": policies, "simulator": result.simulator}
    return Output([*lines, *simulator_lines(result.simulator)], data)


def reported(result: Report) -> Output:
    line = (
        f"Wrote a report of {count_dialogues(result.dialogues, result.simulated)} to {result.path}."
    )
    return Output([line], asdict(result) | {"path": str(result.path)})


def demonstrated(result: Demonstrated, folder: Path) -> Output:
    fit, learning, comparison = (
        fitted(result.fitted),
        learned(result.learned),
        evaluated(result.evaluation),
    )
    lines = [
        *fit.lines,
        "",
        learning.lines[0],
        verdict(result.learned),
        "",
        *comparison.lines,
        "",
        f"The report: {result.report.path.resolve().as_uri()}",
        f"To talk to the policy here: wozlab chat {folder}",
    ]
    data = {"fit": fit.data, "learn": learning.data, "report": str(result.report.path)}
    return Output(lines, data | comparison.data)


def simulated(results: list[tuple[Dialogue, bool]], out: Path | None) -> Output:
    from learning.transcripts import as_text

    records = [msgspec.structs.asdict(d) | {"success": success} for d, success in results]
    text = f"Wrote {count_dialogues(len(results), True)} to {out}." if out else as_text(results)
    return Output([text.rstrip()], {"dialogues": records})
