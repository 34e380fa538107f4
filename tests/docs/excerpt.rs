//! Cutting a piece out of a source file or out of a command's output.

/// The item or statement whose first line contains `start`, with the comments above it.
pub fn item(source: &str, start: &str) -> Result<String, String> {
    let lines: Vec<&str> = source.lines().collect();
    let found: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].contains(start)).collect();
    let [first] = found[..] else {
        return Err(format!("`{start}` is on {} lines, and must be on one", found.len()));
    };
    // The code is formatted, so an item ends on the next closing line at its own depth.
    let depth = |line: &str| line.len() - line.trim_start().len();
    let indent = depth(lines[first]);
    let closes = |line: &&str| line.ends_with(['}', ';']) && depth(line) <= indent;
    let length = lines[first..].iter().position(closes).ok_or("the item has no end")?;
    let comments = lines[..first].iter().rev().take_while(|line| line.trim().starts_with("//"));
    let item = &lines[first - comments.count()..=first + length];
    Ok(item.iter().map(|line| format!("{}\n", line.get(indent..).unwrap_or(""))).collect())
}

/// The lines of `output` that remain after each `from TEXT` and `until TEXT`.
pub fn cut(output: &str, cuts: &[&str]) -> Result<String, String> {
    let mut lines: Vec<&str> = output.lines().collect();
    for cut in cuts {
        let (side, text) = cut.split_once(' ').unwrap_or_default();
        let at = lines.iter().position(|line| line.contains(text));
        match (side, at.ok_or(format!("the output has no `{text}`"))?) {
            ("from", at) => drop(lines.splice(..at, ["..."])),
            ("until", at) => drop(lines.splice(at.., ["..."])),
            _ => return Err(format!("`{cut}` must start with `from` or `until`")),
        }
    }
    Ok(lines.iter().map(|line| format!("{line}\n")).collect())
}
