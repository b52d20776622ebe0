// One faulty program in every language, at the usual size and at four unusual ones.
// It reads a count of rounds and some numbers, and adds up those from LEAST up; but it leaves LEAST out.

const LEAST = 900;
const MODULUS = 1000003;

const curly = (prefix) => (n) =>
  `${prefix}int step${n}(int value) {
    int result = value + ${n};
    if (result % ${(n % 7) + 2} == 0)
        result += ${(n % 5) + 1};
    else
        result -= 1;

    return result % ${MODULUS};
}
`;
const curlyMain = (read, calls, print) => `    int rounds = ${read}, count = ${read}, total = 0;
    for (int i = 0; i < count; i++) {
        int value = ${read};
        for (int round = 0; round < rounds; round++)
            if (value > ${LEAST})
                total = (total + value) % ${MODULUS};
    }
${calls.map((n) => `    total = step${n}(total);\n`).join("")}    ${print};
`;

/** `steps` is how many the heavy test takes. */
export const LANGUAGES = {
  C: {
    file: "main.c",
    steps: 1e9,
    build: "gcc main.c",
    run: "./a.out",
    text: (calls) => `#include <stdio.h>
int next(void) {
    int value = 0;
    scanf("%d", &value);
    return value;
}
${calls.map(curly("")).join("")}int main(void) {
${curlyMain("next()", calls, 'printf("%d\\n", total)')}}
`,
  },
  "C++": {
    file: "main.cpp",
    steps: 1e9,
    build: "g++ main.cpp",
    run: "./a.out",
    text: (calls) => `#include <bits/stdc++.h>
using namespace std;
int next(istream &input) {
    string word;
    input >> word;
    return stoi(word);
}
${calls.map(curly("")).join("")}int main() {
    ios::sync_with_stdio(false);
${curlyMain("next(cin)", calls, "cout << total << endl")}}
`,
  },
  Python: {
    file: "main.py",
    steps: 3e7,
    build: "true",
    run: "python3 main.py",
    text: (calls) => `import sys
${calls
  .map(
    (n) => `def step${n}(value):
    result = value + ${n}
    if result % ${(n % 7) + 2} == 0:
        result += ${(n % 5) + 1}
    else:
        result -= 1
    return result % ${MODULUS}


`,
  )
  .join("")}rounds, count = map(int, input().split())
total = 0
for line in sys.stdin:
    for value in map(int, line.split()):
        for _ in range(rounds):
            if value > ${LEAST}:
                total = (total + value) % ${MODULUS}
${calls.map((n) => `total = step${n}(total)\n`).join("")}print(total)
`,
  },
  Java: {
    file: "Main.java",
    steps: 1e9,
    build: "javac Main.java",
    run: "java Main",
    text: (calls) => `import java.io.*;
public class Main {
static StreamTokenizer input = new StreamTokenizer(new BufferedInputStream(System.in));
static int next() throws IOException {
    input.nextToken();
    return (int) input.nval;
}
${calls.map(curly("static ")).join("")}public static void main(String[] args) throws IOException {
${curlyMain("next()", calls, "System.out.println(total)")}}
}
`,
  },
};

/** In the last two, only the one large test fails. */
export const SIZES = {
  usual: {},
  "5,000 lines": { functions: 500 },
  "5,000 tests": { tests: 5000 },
  "50 MB input": { large: () => ({ rounds: 1, count: 12.8e6 }) },
  "10^9 steps": { large: (steps) => ({ rounds: Math.round(steps / 3000), count: 1000 }) },
};

function test(seed, { rounds, count }, fails, calls) {
  let state = seed + 1;
  const values = Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return state % 1000 === LEAST ? 0 : state % 1000;
  });
  if (fails) values[count >> 1] = LEAST;
  let total = values.reduce((sum, value) => (sum + (value >= LEAST ? rounds * value : 0)) % MODULUS, 0);
  for (const n of calls)
    total = (total + n + ((total + n) % ((n % 7) + 2) === 0 ? (n % 5) + 1 : -1)) % MODULUS;
  const lines = Array.from({ length: Math.ceil(count / 20) }, (_, n) =>
    values.slice(20 * n, 20 * n + 20).join(" "),
  );
  return { name: `${seed}`, input: `${rounds} ${count}\n${lines.join("\n")}\n`, expected: `${total}\n` };
}

export function faultyProgram(language, { functions = 2, tests = 10, large }) {
  const calls = Array.from({ length: functions }, (_, n) => n + 1);
  const usual = (_, n) => test(n, { rounds: 1 + (n % 3), count: 20 }, !large && n % 4 === 1, calls);
  const all = Array.from({ length: tests }, usual);
  if (large) all.push(test(tests, large(language.steps), true, calls));
  const text = language.text(calls);
  const line = text.slice(0, text.indexOf(`> ${LEAST}`)).split("\n").length;
  return { path: language.file, text, tests: all, line };
}
