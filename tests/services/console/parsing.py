"""A page's tags, and its forms as a browser without scripts would send them."""

import json
from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class SentForm:
    client: object
    action: str
    fields: list = field(default_factory=list)
    """[name, value] of each."""
    typable: list = field(default_factory=list)
    controls: dict = field(default_factory=dict)
    """By name, the attributes of each that a person can change. One that offers a choice has `options` too."""

    def name_of(self, path):
        """`path` is dotted, as in `steps.0.message`."""
        named = [name for name, _ in self.fields if name.startswith("[")]
        return next(name for name in named if ".".join(map(str, json.loads(name.replace("'", '"'))[1:])) == path)

    def send(self, typed=None, **button):
        changes = {self.name_of(path): value for path, value in (typed or {}).items()}
        data = {}
        for name, value in self.fields:
            data.setdefault(name, []).append(value.replace("\n", "\r\n"))
        return self.client.post(self.action, data=data | changes | button)


class Parsed(HTMLParser):
    def __init__(self, html, client=None):
        super().__init__()
        self.tags, self.forms, self.texts, self._client, self._inside = [], [], [], client, None
        self.feed(html)
        self.text = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        self.tags.append((tag, own))
        if tag == "form":
            self.forms.append(SentForm(self._client, own.get("action")))
        elif tag == "option" and self._inside == "select":
            chosen = self.forms[-1].fields[-1]
            self.forms[-1].controls[chosen[0]].setdefault("options", []).append(own["value"])
            chosen[1] = own["value"] if "selected" in own or chosen[1] is None else chosen[1]
        elif tag in ("input", "textarea", "select") and "name" in own:
            self._inside = tag
            if own.get("type") != "checkbox" or "checked" in own:
                self.forms[-1].fields.append([own["name"], None if tag == "select" else own.get("value", "")])
            if own.get("type") != "hidden":
                control = self.forms[-1].controls.setdefault(own["name"], dict(own))
                if own.get("type") == "checkbox":
                    control.setdefault("options", []).append(own.get("value"))
            if own.get("type") not in ("hidden", "checkbox", "file"):
                self.forms[-1].typable.append(own["name"])

    def handle_endtag(self, tag):
        if tag == self._inside:
            last = self.forms[-1].fields[-1]
            last[1], self._inside = (last[1] or "").removeprefix("\n"), None

    def handle_data(self, data):
        if self._inside == "textarea":
            self.forms[-1].fields[-1][1] += data
        else:
            self.texts.append(data)

    def values(self, tag, attribute):
        return [own[attribute] for name, own in self.tags if name == tag and attribute in own]


def form_on(client, address, name=None):
    return form_in(client.get(address), client, name)


def form_in(reply, client, name=None):
    """The page's first editor, or the one with that name."""
    forms = Parsed(reply.text, client).forms
    return next(form for form in forms if "form" in (own := dict(form.fields)) and name in (None, own["form"]))


def button_on(client, address, ending):
    """The form that is only a button, and goes to a path with that ending."""
    forms = Parsed(client.get(address).text, client).forms
    return next(form for form in forms if (form.action or "").partition("?")[0].endswith(ending))


def text_of(reply):
    return Parsed(reply.text).text
