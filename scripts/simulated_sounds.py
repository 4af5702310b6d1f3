"""Whispers, coughs, laughs and wails, imitated from real speech because no recordings of them are at hand."""

import numpy as np
import soxr
from numpy.random import Generator
from scipy.linalg import solve_toeplitz
from scipy.signal import istft, stft

from xemo.audio.signal import RATE
from xemo.data.arrays import Matrix, Vector

_FRAME = 512
_HERTZ = np.fft.rfftfreq(_FRAME, 1 / RATE)


def whisper(speech: Vector, random: Generator) -> Vector:
    """Pass noise through the speech's formants, which a whisper raises a little and thins out below."""
    size = int(random.choice([256, 384, 512]))
    shapes = _envelopes(np.abs(stft(speech, nperseg=size, noverlap=size * 3 // 4, nfft=_FRAME)[2].T), random)
    raised = _HERTZ / random.uniform(1, 1.12)
    shapes = np.array([np.interp(raised, _HERTZ, each) for each in shapes])
    shapes *= (_HERTZ**2 / (_HERTZ**2 + random.uniform(250, 1100) ** 2)) ** random.uniform(0.7, 1.5)
    # Whispered vowels are hardly louder than the consonants.
    shapes *= (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-9) ** -random.uniform(0, 0.35)
    breath = stft(random.standard_normal(len(speech)), nperseg=size, noverlap=size * 3 // 4, nfft=_FRAME)[2]
    whispered = istft(breath * shapes.T, nperseg=size, noverlap=size * 3 // 4, nfft=_FRAME)[1]
    return _levelled(whispered[: len(speech)])


def breathy(speech: Vector, random: Generator) -> Vector:
    """Mix speech with its own whisper. The result still has a voice, as quiet and tearful speech does."""
    return _levelled(speech) + random.uniform(0.2, 0.7) * whisper(speech, random)


def drawn_out(speech: Vector, random: Generator) -> Vector:
    """Slow speech down at its own pitch, by overlapping pieces of it where their waves fit best."""
    slowing, hop, slack = random.uniform(1.3, 2.5), _FRAME // 2, _FRAME // 4
    padded, starts = np.pad(speech, (slack, 2 * _FRAME)), [slack]
    for due in np.arange(hop / slowing, len(speech), hop / slowing).astype(int):
        natural = padded[starts[-1] + hop :][:_FRAME]
        starts.append(due + int(np.correlate(padded[due : due + 2 * slack + _FRAME], natural).argmax()))
    slow = np.zeros((len(starts) + 1) * hop)
    for number, start in enumerate(starts):
        slow[number * hop :][:_FRAME] += padded[start : start + _FRAME] * np.hanning(_FRAME)
    return slow


def cough(speech: Vector, random: Generator) -> Vector:
    """Make bursts of breath that start at once and die away, often into a short grunt."""
    vowel, bursts = _vowel(speech, random), []
    for _ in range(random.integers(1, 5)):
        time = np.arange(int(random.uniform(0.2, 0.5) * RATE)) / RATE
        decay = np.exp(-time / random.uniform(0.04, 0.2)) * np.minimum(time / random.uniform(0.003, 0.03), 1)
        burst = _breath(vowel, len(time), random) * decay
        for start in 0, random.uniform(0.4, 0.7):
            grunt = _held(vowel, random.uniform(0.05, 0.12), random.uniform(0.8, 1.5), random)
            grunt = np.pad(grunt * np.hanning(len(grunt)), (int(start * len(time)), len(time)))
            burst += grunt[: len(time)] * max(random.uniform(-0.4, 1), 0)
        bursts.append(np.pad(burst * random.uniform(0.4, 1), (0, int(random.exponential(0.1) * RATE))))
    return np.concatenate(bursts)


def laugh(speech: Vector, random: Generator) -> Vector:
    """Repeat one vowel a few times a second, with breath between, while its pitch and strength fall."""
    vowel, calls = _vowel(speech, random), []
    period, voiced, air = random.uniform(0.14, 0.33), random.uniform(0.3, 0.8), random.uniform(0.03, 0.5)
    speed, strength = random.uniform(0.9, 1.5), 1.0
    for _ in range(random.integers(3, 13)):
        length = int(period * random.uniform(0.85, 1.2) * RATE)
        call = _held(vowel, voiced * length / RATE, speed * random.uniform(0.95, 1.05), random)
        call = np.pad(call * np.hanning(len(call)) ** random.uniform(0.4, 1), (length - len(call), 0))
        calls.append(strength * (call + air * _breath(vowel, length, random) * np.hanning(length) ** 0.5))
        speed, strength = speed * random.uniform(0.95, 1.01), strength * random.uniform(0.8, 1.1)
    return np.concatenate(calls)


def wail(speech: Vector, random: Generator) -> Vector:
    """Hold one vowel on a gliding and trembling pitch, as a cry, a groan or a howl does."""
    shape = _envelopes(_spectrum(_vowel(speech, random)), random)[0]
    formants, pitch, calls = _HERTZ * random.uniform(0.9, 1.5), 110 * 2 ** random.uniform(0, 2.4), []
    for _ in range(random.integers(1, 4)):
        length = int(random.uniform(0.4, 1.5) * RATE)
        octaves = _wander(length, 4, 0.2, random) + _wander(length, length // 600, 0.02, random)
        hertz = pitch * 2**octaves
        phase, opening = 2 * np.pi * hertz.cumsum() / RATE, 2 ** _wander(length, 3, 0.15, random)
        call = sum(
            np.interp(number * hertz * opening, formants, shape) * np.sin(number * phase)
            for number in range(1, int(RATE / 2 / hertz.max()))
        )
        call = _levelled(np.asarray(call)) + random.uniform(0, 0.2) * random.standard_normal(length)
        calls.append(np.pad(call * np.hanning(length) ** 0.4, (0, int(random.uniform(0, 0.3) * RATE))))
    return np.concatenate(calls)


def at_speed(sound: Vector, speed: float) -> Vector:
    """Play a sound faster or slower, as if it came from a smaller or a larger throat."""
    return np.asarray(soxr.resample(sound, RATE * speed, RATE))


def _envelopes(spectra: Matrix, random: Generator) -> Matrix:
    """Smooth away each spectrum's harmonics, either in its cepstrum or by linear prediction."""
    if random.random() < 0.5:
        cepstra, kept = np.fft.irfft(np.log(spectra + 1e-6 * spectra.max())), random.integers(20, 36)
        cepstra[:, kept : 1 - kept] = 0
        return np.asarray(np.exp(np.fft.rfft(cepstra).real))
    order, shapes = random.integers(12, 21), []
    for lags in np.fft.irfft(spectra**2 + 1e-8 * spectra.max() ** 2)[:, : order + 1]:
        weights = solve_toeplitz(lags[:-1], lags[1:])
        shapes.append(np.sqrt(lags[0] - weights @ lags[1:]) / np.abs(np.fft.rfft([1, *-weights], _FRAME)))
    return np.array(shapes)


def _vowel(speech: Vector, random: Generator) -> Vector:
    """Return one of the loudest tenths of a second."""
    tenths = speech[: len(speech) // (RATE // 10) * (RATE // 10)].reshape(-1, RATE // 10)
    return _levelled(tenths[random.choice(tenths.var(axis=1).argsort()[-3:])])


def _held(vowel: Vector, seconds: float, speed: float, random: Generator) -> Vector:
    """Draw a vowel out to this length by playing it back and forth, with a glide in its pitch."""
    length = int(seconds * RATE)
    places = (speed * np.linspace(1, random.uniform(0.8, 1.1), length)).cumsum()
    return np.interp(places, np.arange(2 * len(vowel)), [*vowel, *vowel[::-1]], period=2 * len(vowel))


def _breath(vowel: Vector, length: int, random: Generator) -> Vector:
    """Make noise with the vowel's formants, somewhat flattened."""
    shape = _envelopes(_spectrum(vowel), random)[0] ** random.uniform(0.4, 1)
    gains = np.interp(np.fft.rfftfreq(length, 1 / RATE), _HERTZ, shape * _HERTZ / (_HERTZ + 300))
    return _levelled(np.fft.irfft(np.fft.rfft(random.standard_normal(length)) * gains, length))


def _spectrum(vowel: Vector) -> Matrix:
    """Return the magnitude spectrum of one frame from the middle of a vowel, as a matrix of one row."""
    return np.abs(np.fft.rfft(vowel[None, _FRAME : 2 * _FRAME] * np.hanning(_FRAME)))


def _wander(length: int, knots: int, spread: float, random: Generator) -> Vector:
    """Return a random curve of this length, made of straight lines between normally distributed knots."""
    return np.interp(np.linspace(0, knots - 1, length), np.arange(knots), random.normal(0, spread, knots))


def _levelled(sound: Vector) -> Vector:
    """Scale a sound to a standard deviation of 1."""
    return np.asarray(sound / (sound.std() + 1e-12))
