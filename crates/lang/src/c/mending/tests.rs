use faultlens_core::Span;

use super::*;
use crate::tokens::Tokens;

/// Every mended text, for an error where `§` stands.
fn mended(marked: &str) -> Vec<String> {
    let start = marked.find('§').unwrap();
    let program = Program::single("a.c", marked.replace('§', ""));
    let (list, span) = (Dialect::C.tokens(&program), Span::new(0, start..start));
    let error =
        CompilerMessage { span: Some(span), is_error: true, code: String::new(), text: String::new() };
    let mends = Dialect::C.mends(&program, &list, &error, list.index_at(span));
    mends.iter().map(|mend| program.edited(&mend.replacements).files[0].text.to_string()).collect()
}

#[test]
fn each_habit_has_its_mend() {
    for (broken, meant) in [
        ("int total; §totl = totl + 1;", "int total; total = total + 1;"),
        ("int a, b;\n§c = 1;", "int a, b, c;\nc = 1;"),
        ("§return0;", "return 0;"),
        ("{ §prinft(s); }", "{ printf(s); }"),
        ("int a;\r\n§bool b;", "#include <stdbool.h>\r\nint a;\r\nbool b;"),
        ("#include §<stdoi.h>\n", "#include <stdio.h>\n"),
        ("puts(§\u{201c}hi\u{201d});", "puts(\"hi\");"),
        ("printf(§\"%d, n);", "printf(\"%d\", n);"),
        ("puts(\"say \"§hi\" twice\");", "puts(\"say \\\"hi\\\" twice\");"),
        ("c = §\\n;", "c = '\\n';"),
        ("if §a > b {", "if (a > b) {"),
        ("for (i = 0, i < n, i++§)", "for (i = 0; i < n; i++)"),
        ("y = (a + b)§^2;", "y = (a + b)*(a + b);"),
        ("d = §4ac;", "d = 4*a*c;"),
        ("if (a) b(); c(); §else d();", "if (a) { b(); c(); } else d();"),
        ("int a, y;\nint §y = a;", "int a;\nint y = a;"),
        ("int a[3];\n§a[i][j] = 0;", "int a[3][3];\na[i][j] = 0;"),
        (
            "int f(int);\nint g() { §f(1, 2); }\nint f(int a, int b) { }",
            "int f(int a, int b);\nint g() { f(1, 2); }\nint f(int a, int b) { }",
        ),
        ("if (a = 0 && b §= 0)", "if (a == 0 && b == 0)"),
        ("int mian() { }§", "int main() { }"),
    ] {
        assert!(mended(broken).contains(&meant.to_owned()), "{broken}");
    }
}

#[test]
fn any_text_gives_mends_that_apply() {
    let pieces: Vec<_> =
        "int |x|if|else|for|(|)|{|}|;|\"|'|\\|\n|#include|^|2|=|,|[|]|é| ".split('|').collect();
    let mut seed = 1u64;
    for _ in 0..3000 {
        let mut next = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            pieces[(seed >> 33) as usize % pieces.len()]
        };
        let [left, right] = [(); 2].map(|()| (0..8).map(|_| next()).collect::<String>());
        let limit = 4 * (left.len() + right.len()) + 32;
        assert!(mended(&format!("{left}§{right}")).iter().all(|text| text.len() < limit));
    }
}
