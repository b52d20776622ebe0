//! The simulator against the real compiler.

use faultlens_core::{Caps, End, Program};
use faultlens_engine::{Options, Suite};
use faultlens_lang::{Luck, SIMULATOR_STACK, Setting, language_of};
use faultlens_testing::needs;

use crate::{outcomes, test};

const INPUT: &str = "12 -7 3.25 word\n  x 0x1f rest of the line\nlast";

/// Statements, each of which prints something.
const TOUR: &[&str] = &[
    r#"int a, b; double d; char w[9], c, line[40]; unsigned h;
       printf("%d ", scanf("%d%d%lf%4s %c%x %[^\n]", &a, &b, &d, w, &c, &h, line));
       printf("%d %d %g %s %c %u %s|", a, b, d, w, c, h, line);
       getchar(); printf("%s|", fgets(line, 40, stdin)); printf("%d %d", getchar(), scanf("%d", &a));"#,
    r#"printf("[%5d|%-5d|%05d|%+d|%x|%o|%c|%%|%*d|%.2s|%lld|%lu]", 42, 42, -42, 42, 255, 8, 'q', 3, 1, "abc", -5000000000LL, -1UL);"#,
    r#"printf("%f %.0f %.0f %8.3f %e %g %g %g %.10f", 1.5, 0.5, 2.5, -3.14159, 12345.678, 1e-5, 1e6, 100.0, 0.1f);"#,
    r#"printf("%d %d %d %d %u %d", -7 / 2, -7 % 2, -8 >> 1, -1 < 1u, 1u - 2, (char)200 + (unsigned char)200);"#,
    r#"float f = 16777216; f += 1; short s = 70000; long long big = 1LL << 40; printf("%.1f %d %lld %d", f, s, big, (int)-2.9);"#,
    r#"int n = 0; for (int i = 0; i < 9; i++) { switch (i % 4) { case 0: n++; case 1: n += 2; break; case 2: continue; default: n *= 2; } n--; }
       do n++; while (n % 5); again: if (++n < 40) goto again; printf("%d", n);"#,
    r#"int grid[2][3] = {{1, 2}, {4}}, *p = &grid[0][0], n = 3, row[n]; row[2] = p[1] + grid[1][0]; printf("%d %zu %zu", row[2], sizeof grid, sizeof(struct pair));"#,
    r#"struct pair one = {.second = 2.5}, two = swap(one), *at = &two; at->first++; printf("%d %.1f %d", two.first, two.second, GREEN);"#,
    r#"int v[] = {5, 3, 9, 1}; qsort(v, 4, sizeof *v, compare); printf("%d %d %d %d", v[0], v[3], SQUARE(1 + 2), factorial(10));"#,
    r#"char s[20] = "b,a"; strcat(s, ",cd"); printf("%zu %d %s ", strlen(s), strcmp(s, "b") > 0, strchr(s, 'c'));
       for (char *t = strtok(s, ","); t; t = strtok(NULL, ",")) putchar(toupper(*t)); sprintf(s, "%d", atoi("41") + 1); puts(s);"#,
    r#"int *heap = calloc(2, sizeof(int)); heap = realloc(heap, 400); memset(heap + 2, 1, 4); printf("%d %d", heap[1], heap[2]); free(heap);"#,
    r#"static int many[100000]; many[5000] = many[99999] = 4; memset(many, 0, 40000); printf("%d %d", many[5000], many[99999]);"#,
    r#"printf("%.4f %.1f %.1f %d %d", sqrt(2), pow(2, 10), floor(-1.5), abs(-3), counter() + 10 * counter() > 0); exit(0);"#,
];

const PRELUDE: &str = "
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define SQUARE(x) x * x
enum colour { RED = 2, GREEN };
typedef struct pair { char first; double second; } Pair;
Pair swap(Pair p) { Pair q = {p.second, p.first}; return q; }
int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
int counter(void) { static int calls; return ++calls; }
";

const CPP_TOUR: &[&str] = &[
    r#"int a, b; double d; char w[9], c, line[40]; cin.tie(nullptr); cin >> a >> b >> d >> w >> c; cin.ignore();
       cin.getline(line, 40); std::cout << a << ' ' << b << " " << d << w << c << line << cin.peek() << cin.get();
       a = 5; cout << !(cin >> a) << a << cin.fail() << cin.eof(); if (!cin) cout << "failed"; cin >> b; cout << b;"#,
    r#"cout << 1e6 << ' ' << 0.1f << ' ' << 2.0 / 3 << setw(5) << 42 << setfill('0') << setw(3) << 7 << left << setw(3) << 'x'
            << fixed << setprecision(2) << 2.675 << ' ' << 3 << ' ' << -5000000000LL << ' ' << -1UL << flush;"#,
    r#"char c = 'a'; cout << c + 1 << char(c + 1) << (c > 'b' ? 'y' : 'n') << (double(7) / 2) << static_cast<int>(2.9)
            << (1 < 2 and not false) << sizeof table / sizeof(ll);"#,
    r#"int x = 3, y = 8; grow(x, 2); swap(x, y); cout << x << y << min(x, y) << max(1.5, -2.0) << abs(-2.5) << abs(-3LL) << __gcd(12, 18);"#,
    r#"int v[] = {5, -3, 9, 1}; sort(v, v + 4); cout << v[0] << v[3]; reverse(v, v + 3); cout << v[0]; sort(v, v + 4, later); cout << v[0];
       Point p[] = {{4}, {2}, {3}}; sort(p, p + 3, nearer); swap(p[0], p[2]); cout << p[0].x << p[1].x;"#,
];

const CPP_PRELUDE: &str = "
#include <algorithm>
#include <iomanip>
#include <iostream>
using namespace std;
using ll = long long;
const int N = 1e2 + 5;
ll table[2 * N];
struct Point { int x; };
void grow(int &n, int by);
bool later(int a, int b) { return a > b; }
bool nearer(const Point &a, const Point &b) { return a.x < b.x; }
void grow(int &n, int by) { if (by) { n *= 2; grow(n, by - 1); } }
";

fn simulated(program: &Program, luck: Luck) -> faultlens_core::Run {
    let run = || {
        let mut simulator = language_of(program.files[0].path.as_ref()).unwrap().simulator().unwrap();
        simulator.load(program, &[]).unwrap();
        let caps = Caps { steps: 1_000_000, output: 10_000 };
        simulator.run(Setting { input: &test(INPUT, "").input, caps, luck }).clone()
    };
    let thread = std::thread::Builder::new().stack_size(SIMULATOR_STACK);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}

fn with_main(body: &str) -> Program {
    Program::single("a.c", format!("{PRELUDE}int main(void) {{\n{body}\n}}\n"))
}

#[test]
fn it_prints_what_the_compiled_program_prints() {
    check_tour("a.c", PRELUDE, TOUR);
}

#[test]
fn so_it_does_in_plain_cpp() {
    needs!("g++");
    check_tour("a.cpp", CPP_PRELUDE, CPP_TOUR);
}

fn check_tour(name: &str, prelude: &str, tour: &[&str]) {
    let body: String = tour.iter().map(|part| format!("{{ {part} }} puts(\"\");\n")).collect();
    let program = Program::single(name, format!("{prelude}int main(void) {{\n{body}\n}}\n"));
    let suite = Suite { tests: vec![test(INPUT, "")], ..Suite::default() };
    let (plain, run) =
        (outcomes(&program, &suite, &Options::default()).remove(0).run, simulated(&program, Luck::Bad));
    assert_eq!(plain.output.iter().filter(|&&byte| byte == b'\n').count(), tour.len());
    assert_eq!((run.output, run.end, run.faults), (plain.output, plain.end, 0));
}

#[test]
fn a_hostile_program_only_ends_its_own_run() {
    for (body, end) in [
        ("for (;;);", End::TimeLimit),
        ("for (;;) puts(\"x\");", End::OutputLimit),
        ("for (;;) memset(malloc(1 << 20), 1, 1 << 20);", End::MemoryLimit),
        ("return factorial(100000000);", End::Signal(11)),
        ("*(int *)123456789012 = 1;", End::Signal(11)),
        ("char big[1000000000]; big[0] = 1;", End::Signal(11)),
        ("printf(\"%999999999d\", 1);", End::OutputLimit),
    ] {
        assert_eq!(simulated(&with_main(body), Luck::Good).end, end, "{body}");
    }
}

#[test]
fn luck_decides_what_an_unset_variable_holds() {
    let program = with_main("int unset; printf(\"%d\", unset == 0);");
    let [good, bad] = [Luck::Good, Luck::Bad].map(|luck| simulated(&program, luck));
    assert_eq!((good.output, good.faults, bad.output), ("1".into(), 1, "0".into()));
}
