"""What was measured, kept as JSON so that one side can be run again alone."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from answers import Answer
from measure import Run
from workloads import Workload


@dataclass
class Entry:
    command: str
    run: Run  # the best time, and the highest peak
    answer: Answer | None = None


@dataclass
class Result:
    hashcut: Entry | None = None
    rivals: dict[str, Entry] = field(default_factory=dict)

    def best_rival(self) -> tuple[str, Run] | None:
        finished = [(name, entry.run) for name, entry in self.rivals.items() if not entry.run.failure]
        return min(finished, key=lambda rival: rival[1].seconds) if finished else None

    def ratio(self) -> float | None:
        best = self.best_rival()
        if not best or not self.hashcut or self.hashcut.run.failure:
            return None
        return best[1].seconds / self.hashcut.run.seconds

    def fault(self, workload: Workload) -> str:
        """Why the ratio cannot be trusted, if it cannot."""
        if self.hashcut and self.hashcut.run.failure:
            return f"hashcut did not finish ({self.hashcut.run.failure})"
        entries = {**self.rivals, "hashcut": self.hashcut}
        answers = {name: entry.answer for name, entry in entries.items() if entry and entry.answer}
        if any(not a.agrees(b, workload.tolerance) for a in answers.values() for b in answers.values()):
            return f"the answers differ: {answers}"
        return ""


@dataclass
class Results:
    scale: float
    setup: dict[str, str] = field(default_factory=dict)  # the machine and the programs' versions
    by_name: dict[str, Result] = field(default_factory=dict)

    def save(self, file: Path) -> None:
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(self), indent=1) + "\n")
        draft.replace(file)

    @staticmethod
    def load(file: Path, scale: float) -> "Results":
        """Starts afresh unless the file holds results of that scale."""
        results = Results(scale)
        saved = json.loads(file.read_text()) if file.exists() else {}
        if saved.get("scale") != scale:
            return results
        results.setup = saved["setup"]
        for name, result in saved["by_name"].items():
            entries = {
                who: Entry(entry["command"], Run(**entry["run"]), entry["answer"] and Answer(**entry["answer"]))
                for who, entry in {**result["rivals"], "hashcut": result["hashcut"]}.items() if entry
            }
            results.by_name[name] = Result(entries.pop("hashcut", None), entries)
        return results
