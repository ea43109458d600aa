"""The registry of formats, for the terminal and for the manual."""

from haremeval.formats.registry import dialect_name, every_dialect


def listing() -> str:
    titles = {name: dialect.title.replace("`", "") for name, (_, dialect) in every_dialect().items()}
    width = max(map(len, titles))
    rows = "".join(f"{name:{width}}  {title}\n" for name, title in titles.items())
    return f"{rows}\nEach is told from its content. For a sample of one: haremeval formats NAME\n"


def manual_table() -> str:
    rows = ["| what you have | its name | what to type |", "| :-- | :-- | :-- |"]
    for name, (_, dialect) in every_dialect().items():
        run = next(iter(dialect.sample)) if len(dialect.sample) == 1 else "folder"
        title = dialect.title.replace("|", "\\|")
        rows.append(f"| {title} | `{name}` | `haremeval score gold.conll {run}` |")
    return "\n".join(rows) + "\n"


def sample(name: str) -> str:
    files = every_dialect()[dialect_name(name)][1].sample
    return "\n".join(f"==> {file} <==\n{text}" if len(files) > 1 else text for file, text in files.items())
