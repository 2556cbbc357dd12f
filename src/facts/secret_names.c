/* What a name says of its value. */
#include <strings.h>

#include "facts/secrets.h"

struct span take_name_word(struct span *name)
{
    const char *at = name->text, *const end = span_end(*name);
    while (at < end && !is_alphanumeric(*at) && (uint8_t)*at < 0x80)
        at++;
    const char *const start = at;
    while (at < end && is_digit(*start) && is_digit(*at))
        at++;
    while (at < end && !is_digit(*start) && is_capital(*at))
        at++;
    if (at - start > 1 && end - at > 1 && is_capital(*start) && is_small_letter(at[0]) &&
        is_small_letter(at[1]))
        at--; /* the K of APIKey */
    else
        while (at < end && !is_digit(*start) && (is_small_letter(*at) || (uint8_t)*at >= 0x80))
            at++;
    *name = span_between(at, end);
    return span_between(start, at);
}

bool is_listed(struct span word, const char *words)
{
    char spaced[32] = " ";
    if (word.length == 0 || word.length + sizeof "  " > sizeof spaced)
        return false;
    for (size_t i = 0; i < word.length; i++)
        spaced[i + 1] = lower_case(word.text[i]);
    spaced[word.length + 1] = ' ';
    return strstr(words, spaced) != NULL;
}

bool has_no_small_letter(struct span text)
{
    while (text.length > 0 && !is_small_letter(text.text[0]))
        text = span_inside(text, 1, 0);
    return text.length == 0;
}

/* Also where words are run together, as in PGPASSWORD. Gives what stands before the ending. */
static bool ends_with(struct span word, const char *ending, struct span *before)
{
    const size_t length = strlen(ending);
    if (word.length < length || (*(span_end(word) - length) | ('a' ^ 'A')) != *ending ||
        strncasecmp(span_end(word) - length, ending, length) != 0)
        return false;
    *before = word.length > length ? span_inside(word, 0, length) : *before;
    return true;
}

static enum secrecy secrecy_of_key(struct span before)
{
    if (is_listed(before, " api secret private priv access auth signing sign encryption encrypt "
                          "crypto account master client service app application license licence "
                          "subscription admin consumer shared hmac aes jwt db database deploy "))
        return NAMES_PASSWORD;
    return is_listed(before, " public pub cache primary foreign sort partition idempotency row "
                             "object host gpg pgp site publishable socket ")
               ? NAMES_PUBLIC
               : NAMES_HINT;
}

static enum secrecy secrecy_of_last(struct span last, struct span before, bool is_variable)
{
    static const char *const passwords[] = { "password", "passwd", "passphrase", "secret" };
    for (size_t i = 0; i < COUNT_OF(passwords); i++)
        if (ends_with(last, passwords[i], &before))
            return NAMES_PASSWORD;
    if (is_listed(last, " pwd passcode psk pword passwort kennwort contraseña contrasena senha "
                        "пароль 密码 密碼 パスワード 비밀번호 requirepass masterauth storepass "))
        return NAMES_PASSWORD;
    if (ends_with(last, "key", &before))
        return secrecy_of_key(before);
    if (ends_with(last, "token", &before) || is_listed(last, " pass pw ") ||
        (last.length > strlen("bypass") - 1 && ends_with(last, "pass", &before)) ||
        ends_with(last, "pwd", &before)) {
        if (is_listed(before, " page next continuation sync cancellation by com ask "))
            return NAMES_PUBLIC;
        return is_variable || is_listed(before, " access auth api refresh bearer oauth bot private "
                                                "secret db database admin user root smtp mail "
                                                "ftp ssh key store proxy ")
                   ? NAMES_PASSWORD
                   : NAMES_TOKEN;
    }
    if (is_listed(last, " auth authorization authentication bearer credential credentials creds "
                        "passwords secrets jwt "))
        return NAMES_TOKEN;
    if (is_listed(last, " keys tokens session sessionid jsessionid phpsessid sid cookie salt "
                        "pepper api dsn webhook login license ") ||
        (is_listed(last, " id ") && is_listed(before, " session client ")))
        return NAMES_HINT;
    return is_listed(last,
                     " tag id ids uuid guid hash hashes sha md digest checksum sum h integrity "
                     "commit revision rev etag fingerprint thumbprint nonce cursor boundary "
                     "sig signature certificate cert public pubkey alphabet chars charset ")
               ? NAMES_PUBLIC
               : NAMES_OTHER;
}

/* By its last word, as in DB_PASSWORD or apiKey, and not max_tokens or token_count. */
enum secrecy secrecy_of(struct span name)
{
    struct span last = { name.text, 0 }, before = last, rest = name;
    enum secrecy earlier = NAMES_OTHER;
    if (name.length > LONGEST_NAME)
        rest = span_inside(name, name.length - LONGEST_NAME, 0);
    for (struct span word; (word = take_name_word(&rest)).length > 0;) {
        if (is_digit(word.text[0]) ||
            (last.length > 0 &&
             is_listed(word, " value val str string text plain raw base b hex encoded data prod "
                             "production dev development staging test live local old new v ")))
            continue;
        if (is_listed(last, " password passwd "))
            earlier = NAMES_TOKEN;
        else if (earlier == NAMES_OTHER && is_listed(last, " secret token key apikey auth "))
            earlier = NAMES_HINT;
        before = last;
        last = word;
    }
    const enum secrecy secrecy =
        secrecy_of_last(last, before, before.length > 0 && has_no_small_letter(name));
    return secrecy == NAMES_OTHER ? earlier : secrecy;
}
