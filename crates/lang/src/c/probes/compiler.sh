# shellcheck shell=sh disable=SC2154
# Stands in for a compiler. Lines above this one set $compiler, $header, $runtime, $flags and $sanitizer.
checks=
for word; do
    case $word in
    -E | -M | -MM | --version | -dump* | -print*) exec "$compiler" "$@" ;;
    -c | -S | -r | -fsyntax-only) runtime= ;;
    *.c | *.cc | *.cpp | *.cxx) checks=$sanitizer ;;
    esac
done
case $#$1 in 0 | 1-*) exec "$compiler" "$@" ;; esac
# shellcheck disable=SC2086
exec "$compiler" -include "$header" "$@" $flags $checks ${runtime:+-Xlinker "$runtime"}
