"""The project file, which keeps a user's work between starts.

It is an SQLite database with `application_id` 0x58456D6F ("XEmo"), and the format's number in `user_version`.
Power cuts rest on SQLite's rollback journal and `synchronous = EXTRA`. Its tables:

- `models`: whole model files, by their SHA-256, with times in UTC
- `answers`: a row for each label by ear, with the fields of `HumanLabel` as JSON. Rows are never deleted, and
  the last for a clip and purpose that is not undone counts.
- `entries`: JSON values by name

The entries:

- `corpus:"FOLDER"`: `folder`, `from_project` (the same, relative to the project), `settings`, `clips`,
  `role`, and `earlier_format` until a corpus from an earlier format has been read once
- `manifest:NUMBER:"FOLDER"`: a block of that corpus's table of who is who; see `xemo.project.manifests`
- `recipe`: the settings that are not at their defaults
- `model`: the current model's hash, which is empty for the starter
- `summary:HASH`: what the menu of earlier models says of that model
- `result:HASH`: that model's `score` and `notes`, with the title and `root` of the scored corpus
- `state:FIELD`: a field of `PageState` that is not at its default
- `voices:all:NAME`: `count`, `without`, `transcripts` and `earlier_search`, unless at their defaults
- `voices:counts:KEY`: one recording's number of voices. See `xemo.segments.recording_keys` for KEY.
- `voices:kept:KEY`: its `turns`, and by voice its `channels`, `names` and `choices`. A choice for the whole
  project has a `voiceprint`: up to 30 rows on the axes of the starter's `voices.npz`.
- `voices:transcribed:KEY`: in a handed-over project, the turns that the sender's transcript gave
- `sections:marks:KEY`: the sections marked by hand in one recording, each with `start`, `end` and `name`
- `sections:handed_over:TIER`: in a handed-over project, the sections that the sender's tier gave, by KEY

`xemo.project.migration` brings the entries of formats 1 and 2 up to these.
"""
