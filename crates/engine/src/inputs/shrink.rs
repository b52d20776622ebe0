//! Makes a failing input smaller, a step at a time, for as long as it still fails.

use anyhow::Result;
use bstr::BString;

use super::grammar::Slot;
use super::parser::Parsed;
use super::shape::{Shape, Strictness};
use super::splicing::{number, resized, spliced, written_like};

/// Says whether an input still fails; `None` once the budget is spent.
pub type Fails<'a> = dyn FnMut(&BString) -> Result<Option<bool>> + 'a;

struct Shrinker<'a, 'f> {
    shape: &'a Shape,
    strictness: Strictness,
    fails: &'a mut Fails<'f>,
    text: BString,
    parsed: Parsed,
    /// Inputs that are refused without a run cost time too.
    bytes_left: usize,
}

pub fn shrink(text: &BString, shape: &Shape, strictness: Strictness, fails: &mut Fails) -> Result<BString> {
    let Some(parsed) = shape.parse(text) else { return Ok(text.clone()) };
    let mut shrinker =
        Shrinker { shape, strictness, fails, text: text.clone(), parsed, bytes_left: 40 << 20 };
    loop {
        let before = shrinker.text.clone();
        shrinker.shorten_lists()?;
        shrinker.simplify_words()?;
        if shrinker.text == before {
            return Ok(before);
        }
    }
}

impl Shrinker<'_, '_> {
    fn take(&mut self, text: Option<BString>) -> Result<bool> {
        let Some(text) = text.filter(|text| *text != self.text && self.bytes_left > 0) else {
            return Ok(false);
        };
        self.bytes_left = self.bytes_left.saturating_sub(text.len() + 100);
        if !self.shape.admits(&text, self.strictness) {
            return Ok(false);
        }
        match (self.fails)(&text)? {
            Some(true) => {
                self.parsed = self.shape.parse(&text).expect("the shape admits it");
                self.text = text;
                return Ok(true);
            }
            Some(false) => {}
            None => self.bytes_left = 0,
        }
        Ok(false)
    }

    /// Takes out halves, then quarters and so on. Lists that hold others come last, so it starts there.
    fn shorten_lists(&mut self) -> Result<()> {
        let mut done = 0;
        while done < self.parsed.lists.len() && self.bytes_left > 0 {
            let list = |parsed: &Parsed| parsed.lists.len().saturating_sub(done + 1);
            let length = |parsed: &Parsed| parsed.lists.get(list(parsed)).map_or(0, |list| list.items.len());
            let mut size = length(&self.parsed) / 2;
            while size > 0 {
                let mut end = length(&self.parsed);
                while end >= size && length(&self.parsed) > size && self.bytes_left > 0 {
                    self.take(resized(&self.text, &self.parsed, list(&self.parsed), end - size..end, false))?;
                    end = (end - size).min(length(&self.parsed));
                }
                size /= 2;
            }
            done += 1;
        }
        Ok(())
    }

    fn simplify_words(&mut self) -> Result<()> {
        let mut at = 0;
        while at < self.parsed.words.len() && self.bytes_left > 0 {
            let word = self.parsed.words[at].clone();
            let old = BString::from(&self.text[word.at.clone()]);
            let mut is_simpler = false;
            for new in self.simpler(word.slot, &old) {
                is_simpler =
                    is_simpler || self.take(Some(spliced(&self.text, vec![(word.at.clone(), new)])))?;
            }
            at += usize::from(!is_simpler);
        }
        Ok(())
    }

    /// Each is shorter than `word`, or a number nearer to 0.
    fn simpler(&self, slot: Slot, word: &[u8]) -> Vec<BString> {
        let Some(values) = self.shape.slots.get(&slot) else { return Vec::new() };
        let (Some(range), Some(value)) = (&values.range, number(word)) else {
            let is_free = !values.is_closed() && word.iter().all(u8::is_ascii_alphanumeric) && word.len() > 1;
            let (half, last) = (word.len() / 2, word.len() - 1);
            let parts = [&word[..half], &word[half..], &word[..last], &word[1..]];
            let shortest = values
                .samples
                .iter()
                .map(|sample| sample.len())
                .min()
                .filter(|_| self.strictness == Strictness::Whole);
            let is_long_enough = |part: &&[u8]| is_free && part.len() >= shortest.unwrap_or(1);
            return parts.into_iter().filter(is_long_enough).map(Into::into).collect();
        };
        let least = 0f64.clamp(*range.start(), *range.end());
        let near = [
            0.0,
            1.0,
            least,
            least + 1.0,
            2.0,
            3.0,
            value.trunc(),
            (value / 10.0).trunc(),
            (value / 2.0).trunc(),
        ];
        let mut simpler: Vec<BString> = Vec::new();
        for text in near.into_iter().map(|near| written_like(near, word)) {
            if number(&text).is_some_and(|near| near.abs() < value.abs()) && !simpler.contains(&text) {
                simpler.push(text);
            }
        }
        simpler
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;

    fn shrunk(given: &[&str], strictness: Strictness, fails: impl Fn(&[u8]) -> bool) -> BString {
        let shape = Shape::of(&given.iter().map(|text| text.as_bytes()).collect::<Vec<_>>());
        shrink(&given[0].into(), &shape, strictness, &mut |text| Ok(Some(fails(text)))).unwrap()
    }

    #[test]
    fn lists_shrink_with_their_counters() {
        let has = |word: &'static str| move |text: &[u8]| text.contains_str(word);
        let cases = ["3\n2\n5 8\n4\n9 77 30 9\n3\n6 6 1\n", "1\n2\n4 4\n"];
        assert_eq!(shrunk(&cases, Strictness::Whole, has("77")), "1\n2\n1 77\n");
        assert_eq!(shrunk(&cases, Strictness::Shorter, has("77")), "1\n1\n77\n");
        assert_eq!(
            shrunk(&["3 4\n....\n..#.\n....\n", "2 3\n...\n...\n"], Strictness::Layout, has("#")),
            "1 1\n#\n"
        );
        assert_eq!(shrunk(&["some long text\nand more\n", "a\n"], Strictness::Whole, has("x")), "x\n");
    }
}
