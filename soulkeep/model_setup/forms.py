from typing import Any
from urllib.parse import urlsplit

from django import forms

from identity.actors import Actor
from identity.views.base import Form
from inference import encryption
from inference.models import Route
from soulkeep.model_setup import routes
from soulkeep.model_setup.uses import USES

_EXACT = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
_ADDRESS_RULE = "Give an address that starts with http:// or https://, with no password, ? or # in it."


class SetupForm(Form):
    address = forms.RegexField(
        # URLField refuses a bare host name, such as a container's.
        r"\Ahttps?://[^\s/?#@]+(/[^\s?#]*)?\Z",
        max_length=300,
        strip=True,
        widget=forms.TextInput({**_EXACT, "inputmode": "url"}),
        error_messages={"invalid": _ADDRESS_RULE},
    )
    key = forms.RegexField(
        r"\A[!-~]*\Z",
        label="API key",
        required=False,
        strip=True,
        # Only a key that was just typed comes back, so that a wrong model name does not lose it.
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        help_text="It is stored encrypted, and never shown again.",
        error_messages={"invalid": "A key has no spaces or accents. Copy it again."},
    )
    forget_key = forms.BooleanField(label="Remove the saved key", required=False)
    model = forms.CharField(
        label="Model name",
        max_length=200,
        required=False,
        widget=forms.TextInput({**_EXACT, "list": "model-names"}),
        help_text="Not sure? Leave it empty, and the test lists the provider’s models.",
    )
    uses = forms.MultipleChoiceField(
        label="Use it for",
        choices=[(use.name, use.title) for use in USES],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one use."},
    )
    timeout = forms.IntegerField(
        label="Seconds to wait for an answer", min_value=1, max_value=600, initial=120
    )
    reasoning_effort = forms.ChoiceField(
        label="How long it may think",
        required=False,
        choices=[("", "The model’s default"), *((value, value.title()) for value in Route.Effort.values)],
        help_text="For a model that reasons before it answers: less is faster and cheaper.",
    )

    def __init__(self, *args: Any, has_key: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if has_key:
            hint = "A key is saved. Leave this empty to keep it. Another address needs its key again."
            self.fields["key"].help_text = hint
        else:
            del self.fields["forget_key"]

    def clean_address(self) -> str:
        # Providers' examples often show the whole URL of a request.
        address: str = self.cleaned_data["address"].rstrip("/").removesuffix("/chat/completions")
        try:
            parts = urlsplit(address)
            is_valid = address.isprintable() and parts.port != 0 and (parts.hostname or "").encode("idna")
        except ValueError:
            is_valid = False
        if not is_valid:
            raise forms.ValidationError("This is not a valid address. Check its host name and its port.")
        return address

    def clean_model(self) -> str:
        name: str = self.cleaned_data["model"]
        if not name and not self.wants_test:
            raise forms.ValidationError("Type the model’s name.")
        return name

    @property
    def wants_test(self) -> bool:
        return "untested" not in self.data

    def build_route(self, actor: Actor) -> Route:
        """Build an unsaved route from the valid form."""
        data = self.cleaned_data
        if data["key"] or data.get("forget_key"):
            sealed_key = encryption.encrypt(data["key"])
        else:
            sealed_key = routes.find_sealed_key(actor, data["address"], data["uses"])
        return Route(
            base_url=data["address"],
            model=data["model"],
            sealed_key=sealed_key,
            timeout=data["timeout"],
            reasoning_effort=data["reasoning_effort"],
        )
