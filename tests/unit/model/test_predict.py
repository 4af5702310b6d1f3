import xemo
from made_up import folder_of
from xemo.corpus.load import gather_clips
from xemo.recipe import Recipe


def test_a_file_that_was_passed_over_gets_one_row_with_its_reason(speech, tmp_path):
    root = folder_of(tmp_path, [f"{word}/{n}.flac" for word in ("anger", "joy") for n in range(3)], speech)
    (dictation := root / "b.vox").write_bytes(bytes(range(256)))
    corpus = xemo.load_corpus(root)
    model = xemo.train_model([corpus], recipe=Recipe(method="direct-c"))
    for analysed in corpus, gather_clips([root, dictation]):
        *read, unread = xemo.predict(model, analysed)
        assert [each.status for each in read] == ["ok"] * 6
        assert (unread.recording.path, "no header" in unread.status) == (dictation, True)
