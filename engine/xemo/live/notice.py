"""What everyone is told before the microphone first opens."""

from xemo.language import tr


def microphone_notice() -> list[str]:
    """Return the notice's points, in the user's language."""
    return [
        tr("Everything runs on this computer. No audio leaves it, and none is kept unless you save it."),
        tr("XEmo estimates how speech sounds. It cannot know what a person feels."),
        tr("Tell anyone who may be heard that you are using it."),
        tr(
            "EU law bans emotion recognition at work and in education, save for medical or safety reasons, "
            "and counts it as high-risk elsewhere."
        ),
    ]
