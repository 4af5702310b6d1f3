"""The commands `xemo live` and `xemo devices`."""

import json
import math
import signal
from contextlib import suppress
from typing import Annotated

import typer

from xemo.audio.microphone import input_devices
from xemo.cli.options import ModelOption, NoAdaptOption, TaskOption, model_from
from xemo.cli.terminal import show, tell, terminal_progress
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.live.listen import MicrophoneLost, MicrophoneOpen, Sound, listen
from xemo.live.notice import microphone_notice
from xemo.live.predictor import LivePredictor, LiveUtterance
from xemo.live.stream import NoClass
from xemo.progress import Progress
from xemo.results.valence import is_sure, likeliest
from xemo.system.paths import data_dir


def live(
    model: ModelOption = None,
    task: TaskOption = None,
    no_adapt: NoAdaptOption = False,
    device: Annotated[str, typer.Option(help="A microphone's name, or part of it; see `xemo devices`.")] = "",
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print each event as a line of JSON.")] = False,
) -> None:
    """Give the class of each utterance that the microphone hears, until Ctrl+C."""
    loaded = model_from(model)
    task = loaded.task_for(task)
    with terminal_progress() as preparing:
        predictor = LivePredictor(loaded, not no_adapt, preparing)
    progress = Progress()
    signal.signal(signal.SIGINT, lambda *_: progress.cancel.set())
    _give_notice_once()
    hint, lost = "", None
    for event in listen(predictor, device, math.inf if seconds is None else seconds, False, progress):
        match event:
            case MicrophoneOpen():
                if jsonl:
                    show(json.dumps({"event": "resumed" if lost else "listening"}))
                tell("Listening again." if lost else "Listening. Press Ctrl+C to stop.")
                lost = None
            case MicrophoneLost():
                lost = event
                if jsonl:
                    show(json.dumps({"event": "lost", "message": event.message}))
                tell(f"{event.message} Waiting for it to come back.")
            case Sound() if event.hint != hint:
                if hint := event.hint:
                    tell(hint)
            case NoClass():
                if jsonl:
                    times = {"start": round(event.start, 3), "end": round(event.end, 3)}
                    show(json.dumps({"event": "no class", **times, "status": event.reason}))
                tell(f"No class at {event.start:.1f} s: {event.reason}.")
            case LiveUtterance():
                show(_as_json(event, task) if jsonl else _as_text(event, task))
    if lost:
        raise XemoError("The microphone did not come back.")


def devices() -> None:
    """List the microphones."""
    for name in input_devices():
        show(name)


def _give_notice_once() -> None:
    """Print the notice about the microphone, unless this user has been shown it before."""
    marker = data_dir() / "microphone-notice-shown"
    if not marker.exists() and input_devices():
        tell("\n".join(microphone_notice()))
        with suppress(OSError):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


def _as_json(heard: LiveUtterance, task: Task) -> str:
    """Format an utterance's prediction as one line of JSON."""
    probabilities = heard.prediction.probabilities[task]
    return json.dumps(
        {
            "event": "utterance",
            "start": round(heard.utterance.start, 3),
            "end": round(heard.utterance.end, 3),
            "label": likeliest(probabilities),
            "probabilities": probabilities,
            "valence_score": heard.prediction.valence_score,
            "arousal_score": heard.prediction.arousal_score,
            "sadness_score": heard.prediction.sadness_score,
        }
    )


def _as_text(heard: LiveUtterance, task: Task) -> str:
    """Format an utterance's times, class and confidence as one line for the terminal."""
    probabilities = heard.prediction.probabilities[task]
    label = likeliest(probabilities)
    doubt = "" if is_sure(probabilities) else ", not sure"
    span = f"{heard.utterance.start:7.1f} to {heard.utterance.end:.1f} s"
    return f"{span}  {label} ({probabilities[label]:.0%}{doubt})"
