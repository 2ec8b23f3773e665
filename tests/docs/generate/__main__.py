from tests.docs.generate import renewed
from tests.docs.pages import PAGES, ROOT

for page in PAGES:
    text = (ROOT / page).read_text(encoding="utf-8")
    if (current := renewed(text)) != text:
        (ROOT / page).write_text(current, encoding="utf-8")
        print(f"Renewed {page}.")
