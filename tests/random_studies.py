"""Studies with random naming schemes and participant sheets, and the truth about who is who in them."""

import random
from dataclasses import dataclass, field

FIRST_NAMES = [
    "Anna",
    "Bruno",
    "Carla",
    "David",
    "Elena",
    "Farid",
    "Greta",
    "Hugo",
    "Ines",
    "Jonas",
    "Katya",
    "Luis",
    "Maya",
    "Nils",
    "Olga",
    "Pavel",
    "Rosa",
    "Sven",
    "Tara",
    "Umar",
    "Vera",
    "Wanda",
    "Xavier",
    "Yuki",
    "Zora",
]
VISITS = (
    (("pre", "post"), [("pre", "post"), ("Before", "After"), ("1", "2"), ("T0", "T1")]),
    (("before", "after"), [("Pre", "Post"), ("before", "after"), ("0", "1")]),
    (("T1", "T2", "T3"), [("T1", "T2", "T3"), ("1", "2", "3"), ("Visit 1", "Visit 2", "Visit 3")]),
    (("visit1", "visit2"), [("1", "2"), ("V1", "V2"), ("visit_1_arm_1", "visit_2_arm_1")]),
    (("baseline", "wk4", "wk8"), [("Baseline", "Week 4", "Week 8")]),
    (("",), [("",)]),
)
PLAIN_CODES = ("P{:02}", "p{}", "sub-{:03}", "S{:02}", "VP{:03}", "Participant {}", "ID_{:02}", "XK{:03}")
LAYOUTS = (
    "{who}_{visit}",
    "{who} {visit}",
    "{who}/{visit}_interview",
    "{visit}/{who}_interview",
    "{who}_{visit}_{take}",
    "{who}/{visit}/{take}",
    "{who}_{visit}_take{take}",
    "{date}_{who}_{visit}",
    "{who}/{day} {visit}",
    "{day} {who} {visit}",
    "{group}/{who}_{visit}",
    "interviews/{who}_{visit}_part{take}",
    "Mood_{who}_{visit}",
)
HEADINGS_OF_IDS = ("ID", "Participant", "Study code", "Audio ID", "Recording", "audio_code", "Kürzel", "x")
HEADINGS_OF_NUMBERS = ("ID", "No", "record_id", "Subject", "Order", "Participant number", "Nr")


@dataclass
class Person:
    code: str
    """As the names have it."""
    typed: str
    """As the sheet has it."""
    group: str
    secret: str
    """A value in the sheet that nobody else has, by which a wrong join shows."""
    more: dict = field(default_factory=dict)


@dataclass
class Study:
    files: dict
    """The person and the number of the visit in each file."""
    sheet: str
    has_one_reading: bool


def random_study(seed):
    chance = random.Random(seed)
    scheme = chance.choice(["code"] * 6 + ["number"] * 2 + ["name", "name", "two", "site", "family", "long"])
    people, is_exact = _people(chance, scheme)
    named, typed = chance.choice(VISITS)
    typed, layout = chance.choice(typed), chance.choice(LAYOUTS)
    files = _files(chance, people, named, layout)
    listed = chance.sample(people, len(people)) if chance.random() < 0.7 else list(people)
    is_complete = chance.random() < 0.8
    listed = listed if is_complete else listed[1:]
    if chance.random() < 0.2:
        gone = chance.choice(people)
        files = {name: truth for name, truth in files.items() if truth[0] is not gone}
    is_long = len(named) > 1 and chance.random() < 0.6
    columns = _columns(chance, listed, typed if is_long else None)
    misleading = _number_columns(chance, listed, len(typed) if is_long else 1, taken=columns)
    order = [*misleading, *columns] if chance.random() < 0.7 else [*columns, *misleading]
    cells = {**columns, **misleading}
    sheet = "\n".join([",".join(order), *map(",".join, zip(*(cells[name] for name in order), strict=True))])
    is_plain = scheme in ("code", "two") or (scheme == "name" and layout.startswith("{who}/"))
    return Study(files, sheet, is_complete and is_plain and (is_exact or _stands_out(files, cells)))


def _people(chance, scheme):
    """Return the participants, and whether the sheet has their codes exactly."""
    count = chance.randint(4, 24)
    numbers = chance.choice(
        [range(1, count + 1), sorted(chance.sample(range(1, count + 4), count)), range(101, 101 + count)]
    )
    groups = [("control", "patient")[place % 2] for place in range(count)]
    restarting = [place // 2 + 1 for place in range(count)]
    more, is_exact = [{}] * count, True
    if scheme == "code":
        form = chance.choice(PLAIN_CODES)
        codes = [form.format(number) for number in numbers]
        is_exact = chance.random() < 0.6
        typed = [chance.choice([code, code.lower()]) for code in codes] if is_exact else map(str, numbers)
    elif scheme == "number":
        codes, typed = [f"{number:02}" for number in numbers], map(str, numbers)
    elif scheme == "name":
        codes = typed = chance.sample(FIRST_NAMES, count)
    elif scheme == "two":
        codes = typed = [f"{('HC', 'PD')[at % 2]}{number:02}" for at, number in enumerate(restarting)]
    elif scheme == "long":
        codes = [f"P{1 + at // 4:02}-{1 + at % 4:03}" for at in range(count)]
        typed = chance.choice([codes, [str(at + 1) for at in range(count)]])
    else:
        form, heading, values = {
            "site": ("{1}_P{0:02}", chance.choice(["Site", "Clinic"]), ("site1", "site2")),
            "family": ("P{0:02}_{1}", "Role", chance.choice([("mother", "child"), ("wife", "husband")])),
        }[scheme]
        codes = [form.format(number, values[at % 2]) for at, number in enumerate(restarting)]
        typed = codes
        if chance.random() < 0.5:
            typed, more = [f"P{n:02}" for n in restarting], [{heading: values[at % 2]} for at in range(count)]
    rows = zip(codes, typed, groups, more, strict=True)
    return [
        Person(code, cell, group, f"{at}.5", own) for at, (code, cell, group, own) in enumerate(rows)
    ], is_exact


def _files(chance, people, visits, layout):
    takes, files = range(1, chance.randint(2, 5)) if "{take}" in layout else [1], {}
    for person in people:
        for number, visit in enumerate(visits):
            day, month = chance.randint(1, 28), 3 * number + chance.randint(1, 3)
            for take in takes if number == 0 or chance.random() < 0.9 else ():
                name = layout.format(
                    who=person.code,
                    visit=visit,
                    take=take,
                    group=person.group,
                    date=f"2024-{month:02}-{day:02}",
                    day=f"{day:02}.{month:02}.24",
                )
                levels = (level.strip("_ ").replace("__", "_") for level in name.split("/"))
                files["/".join(filter(None, levels)) + ".wav"] = person, number
    return files


def _columns(chance, listed, visits):
    """Return the sheet's true columns. The first holds the IDs."""
    rows = [(person, number) for person in listed for number in range(len(visits or [""]))]
    columns = {
        chance.choice(HEADINGS_OF_IDS): [person.typed for person, _ in rows],
        **{heading: [person.more[heading] for person, _ in rows] for heading in listed[0].more},
        "Group": [person.group for person, _ in rows],
        "Secret": [person.secret for person, _ in rows],
    }
    if visits:
        columns[chance.choice(["Visit", "Time", "Event"])] = [visits[number] for _, number in rows]
        columns["Score"] = [f"{person.secret}{number + 1}" for person, number in rows]
    return columns


def _number_columns(chance, listed, visits, taken):
    """Return columns of numbers that are nobody's ID, under headings that suggest they are."""
    count = len(listed)
    kinds = [
        list(range(1, count * visits + 1)),
        *(
            [number for number in numbers for _ in range(visits)]
            for numbers in (
                range(1, count + 1),
                chance.sample(range(1, count + 1), count),
                [chance.randint(18, 70) for _ in listed],
                [chance.randint(1, 2) for _ in listed],
            )
        ),
        [chance.randint(0, 27) for _ in range(count * visits)],
    ]
    headings = chance.sample(
        [each for each in HEADINGS_OF_NUMBERS if each not in taken], chance.randint(0, 3)
    )
    return {
        heading: list(map(str, own)) for heading, own in zip(headings, chance.sample(kinds, 3), strict=False)
    }


def _stands_out(files, cells):
    """Tell whether the IDs are the only numbers in the sheet that fit more than half of the codes."""
    codes = {person.typed for person, _ in files.values()}
    fitting = [own for own in cells.values() if 2 * len(codes.intersection(own)) > len(codes)]
    return len(fitting) == 1
