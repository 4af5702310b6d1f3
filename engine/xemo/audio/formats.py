"""What the name of a file says about its sound."""

SUFFIXES = frozenset({
    ".wav", ".wave", ".w64", ".rf64", ".bwf", ".flac", ".aif", ".aiff", ".aifc", ".au", ".caf",
    ".mp3", ".mp2", ".mpga", ".ogg", ".oga", ".opus", ".spx", ".sph", ".nist", ".wv", ".ape", ".tta",
    ".m4a", ".m4b", ".m4r", ".aac", ".ac3", ".eac3", ".wma", ".mka", ".weba",
    ".amr", ".awb", ".3gp", ".3gpp", ".3ga", ".3g2", ".gsm", ".dss", ".qcp",
    ".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".wmv", ".asf", ".flv", ".ogv", ".mxf",
    ".mpg", ".mpeg", ".vob", ".mts", ".m2ts",
})  # fmt: skip

_UNREAD = {
    "it has no header to give its sample rate; import it in an audio editor and save it as WAV": (
        ".raw .pcm .vox .ul .ulaw .al .alaw .sln"
    ),
    "only its maker's program reads this format; export it from there as WAV": (
        ".ds2 .dvf .msv .sil .silk .aup .aup3 .zvr"
    ),
    "it is protected against copying": ".m4p .aa .aax",
}
UNREAD = {suffix: reason for reason, suffixes in _UNREAD.items() for suffix in suffixes.split()}
"""The extensions of sound files that XEmo cannot read, each with the reason."""

_NOT_SOUND = """
    .txt .csv .tsv .tab .json .jsonl .xml .yaml .yml .toml .ini .cfg .log .md .html .htm .rtf .pdf
    .textgrid .eaf .pfsx .cha .trs .lab .phn .wrd .rttm .srt .vtt .scp .arff .pitch .formant .collection
    .doc .docx .odt .xls .xlsx .xlsm .xlsb .ods .ppt .pptx .odp .pages .numbers
    .sav .zsav .por .dta .rds .rda .rdata .sas7bdat .xpt .omv .jasp
    .jpg .jpeg .png .gif .bmp .tif .tiff .heic .webp .svg .ico .thm
    .npy .npz .mat .pkl .pt .h5 .parquet .arrow .db .sqlite .mfc .f0 .pm .pk .pkf .sfk .reapeaks .asd
    .py .pyc .ipynb .r .m .praat .sh .exe .dll .so .lnk .url .xemo .xemoproject .xemoproject-journal
    .xemohandover .zip .gz .tgz .bz2 .xz .7z .rar .tar
"""
NOT_SOUND = frozenset(_NOT_SOUND.split())
"""The extensions of files that often lie beside recordings, and need not be searched for sound."""
