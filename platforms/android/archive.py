"""A step of the build, which copies a zip file and adds to it: OUTPUT INPUT [NAME FILE]..."""

import shutil
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

if __name__ == "__main__":
    output, original, *pairs = sys.argv[1:]
    with ZipFile(shutil.copyfile(original, output), "a") as archive:
        for name, file in zip(pairs[::2], pairs[1::2], strict=True):
            archive.writestr(ZipInfo(name), Path(file).read_bytes(), ZIP_DEFLATED)
