# What the bindings' scripts must know about this system. They source it.
#
# The German locale is Latin-1, so that text encoded by its rules differs from UTF-8, as its numbers
# do from C's. macOS has it, and on Linux `prepare` makes it.
if [[ $(uname -s) == Darwin ]]; then
    is_linux=false library=librealrank.dylib german=de_DE.ISO8859-1
else
    is_linux=true library=librealrank.so german=de_DE.ISO-8859-1
fi
