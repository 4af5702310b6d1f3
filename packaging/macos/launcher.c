/* Contents/MacOS/XEmo. It runs Python in its own process, so that macOS shows XEmo's name and icon, and
   asks for the microphone in XEmo's name. Child processes use the ordinary Python program. */

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int Py_BytesMain(int count, char **arguments);

int main(int count, char **given) {
    char self[PATH_MAX], python[PATH_MAX];
    if (!realpath(given[0], self)) {
        perror(given[0]);
        return 1;
    }
    snprintf(python, sizeof python, "%s/Resources/python/bin/" PYTHON, dirname(dirname(self)));

    char *arguments[count + 3];
    arguments[0] = python;
    arguments[1] = "-m";
    arguments[2] = "xemo_gui";
    for (int at = 1; at <= count; at++) arguments[at + 2] = given[at];
    return Py_BytesMain(count + 2, arguments);
}
