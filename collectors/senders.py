"""Hands a notice to a mail server or a web address. Errors quote neither the URL, the password nor the answer."""

import hashlib
import hmac
import smtplib
import ssl
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime

from collectors.certificates import trusted
from collectors.devices.blocking import silence_libraries
from collectors.loopback import is_loopback
from netmodel.errors import BadInput, NetkeelError
from netmodel.notices import Channel, Mail, Notice, Security
from netmodel.secret import Secret

KEY_PREFIX = "whsec_"
_SECONDS = 15
_ABOUT_THE_CONTENT = (400, 413, 422)


class NotSent(NetkeelError):
    """It may work later."""


class Unacceptable(NotSent):
    """The receiver will never take this one, though it may take others."""


def send_mail(channel: Channel, mail: Mail, notice: Notice, subject: str, body: str) -> None:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    # The library would decode an encoded word, and so whatever line break is hidden in it.
    message["Subject"] = subject.replace("=?", "= ?")
    message["From"], message["To"] = mail.sender, ", ".join(mail.to)
    message["Date"], message["Message-ID"] = format_datetime(notice.time), f"<{notice.id}@netkeel.invalid>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(body)
    try:
        _submit(channel, mail, message)
    except smtplib.SMTPRecipientsRefused:
        raise NotSent("the mail server refused every recipient") from None
    except smtplib.SMTPAuthenticationError as error:
        raise NotSent(f"the mail server refused the login ({error.smtp_code})") from None
    except smtplib.SMTPNotSupportedError:
        raise NotSent("the mail server does not offer STARTTLS, or logins") from None
    except smtplib.SMTPResponseException as error:
        is_final = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        raise (Unacceptable if is_final else NotSent)(f"the mail server answered {error.smtp_code}") from None
    except (OSError, UnicodeError) as error:
        raise NotSent(_trouble(error)) from None


def post(channel: Channel, url: Secret, body: bytes, headers: Mapping[str, str]) -> None:
    """Redirects are not followed."""
    import httpx

    silence_libraries()
    parsed = httpx.URL(url.reveal())
    use_proxy = not is_loopback(parsed.host)
    # Loading the system's certificates costs more than all the rest. A context without any trusts nobody.
    trust = trusted(channel.ca_file) if parsed.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with (
            httpx.Client(verify=trust, timeout=_SECONDS, trust_env=use_proxy) as client,
            client.stream(
                "POST", url.reveal(), content=body, headers={"Content-Type": "application/json", **headers}
            ) as answer,
        ):
            status = answer.status_code
    except (httpx.HTTPError, OSError, UnicodeError) as error:
        raise NotSent(_trouble(error)) from None
    if not 200 <= status < 300:
        raise (Unacceptable if status in _ABOUT_THE_CONTENT else NotSent)(f"the receiver answered HTTP {status}")


def signature_headers(key: Secret, notice_id: str, body: bytes) -> dict[str, str]:
    """As Standard Webhooks lays down, so that its libraries can verify them."""
    now = str(int(time.time()))
    signed = f"{notice_id}.{now}.".encode() + body
    digest = hmac.digest(b64decode(key.reveal().removeprefix(KEY_PREFIX)), signed, hashlib.sha256)
    return {"webhook-id": notice_id, "webhook-timestamp": now, "webhook-signature": f"v1,{b64encode(digest).decode()}"}


def scheme_and_host(url: Secret) -> tuple[str, str]:
    import httpx

    with suppress(httpx.InvalidURL, ValueError):
        parsed = httpx.URL(url.reveal())
        is_whole = parsed.host and 0 < (parsed.port or 1) < 65536 and " " not in url.reveal()
        if parsed.scheme in ("http", "https") and is_whole:
            return parsed.scheme, parsed.host
    raise BadInput("That is not an HTTP or HTTPS URL.", hint="Give the whole URL on one line, starting with https://.")


def _submit(channel: Channel, mail: Mail, message: EmailMessage) -> None:
    if mail.security is Security.TLS:
        server: smtplib.SMTP = smtplib.SMTP_SSL(
            mail.host, mail.port, timeout=_SECONDS, context=trusted(channel.ca_file)
        )
    else:
        server = smtplib.SMTP(mail.host, mail.port, timeout=_SECONDS)
    try:
        if mail.security is Security.STARTTLS:
            server.starttls(context=trusted(channel.ca_file))
        if mail.username and channel.secret:
            server.login(mail.username, channel.secret.reveal())
        if refused := server.send_message(message, mail.sender, list(mail.to)):
            raise Unacceptable(f"the mail server refused {', '.join(refused)}; the others have it")
        with suppress(OSError):  # It has been taken, and must not be sent again.
            server.quit()
    finally:
        server.close()


def _trouble(error: BaseException) -> str:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"its certificate is not trusted: {cause.verify_message}"
        if isinstance(cause, ssl.SSLError):
            return "TLS could not be agreed on"
        if isinstance(cause, TimeoutError):
            return f"no answer within {_SECONDS} s"
        if isinstance(cause, OSError) and cause.strerror:
            return f"it cannot be reached: {cause.strerror}"
        cause = cause.__cause__ or cause.__context__
    return f"the exchange broke off ({type(error).__name__})"
