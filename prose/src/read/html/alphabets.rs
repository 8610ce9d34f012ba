//! Unicode's mathematical alphabets. Renderers ask for them by `mathvariant`, which Chromium ignores.

/// Where each starts, and its letters that lie elsewhere: plain, and then styled.
const ALPHABETS: &[(&str, u32, &str, &str)] = &[
    ("bold", 0x1d400, "", ""),
    ("bold-italic", 0x1d468, "", ""),
    ("script", 0x1d49c, "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
    ("fraktur", 0x1d504, "CHIRZ", "ℭℌℑℜℨ"),
    ("double-struck", 0x1d538, "CHNPQRZ", "ℂℍℕℙℚℝℤ"),
    ("sans-serif", 0x1d5a0, "", ""),
    ("monospace", 0x1d670, "", ""),
];

pub fn styled(text: &str, variant: &str) -> String {
    let Some(&(_, first, plain, strays)) = ALPHABETS.iter().find(|&&(name, ..)| name == variant) else {
        return text.into();
    };
    let style = |letter: char| match plain.find(letter) {
        Some(index) => strays.chars().nth(index),
        None => char::from_u32(first + ('A'..='Z').chain('a'..='z').position(|other| other == letter)? as u32),
    };
    text.chars().map(|letter| style(letter).unwrap_or(letter)).collect()
}
