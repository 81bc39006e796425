// Cancels the echo of noise in a small room, with a filter of n samples, in frames of 16 ms.
#include "driver.h"

#include <speex/speex_echo.h>

enum {
    SAMPLES = 1 << 16
};
static spx_int16_t played[SAMPLES], recorded[SAMPLES], cleaned[SAMPLES];

static void prepare(void)
{
    for (int i = 0; i < SAMPLES; i++) {
        played[i] = (spx_int16_t)(8000 * (rnd() - 0.5));
        double echo = i < 300 ? 0 : 0.5 * played[i - 40] - 0.2 * played[i - 300];
        recorded[i] = (spx_int16_t)(echo + 100 * (rnd() - 0.5));
    }
}

static void add_results(void)
{
    checksum = hash(checksum, cleaned, sizeof cleaned);
}

static void cancel(int rate, int frame)
{
    SpeexEchoState *state = speex_echo_state_init(frame, n);
    speex_echo_ctl(state, SPEEX_ECHO_SET_SAMPLING_RATE, &rate);
    for (int at = 0; at < SAMPLES; at += frame)
        speex_echo_cancellation(state, recorded + at, played + at, cleaned + at);
    speex_echo_state_destroy(state);
}

static void cancel_narrowband(void)
{
    cancel(8000, 128);
}

static void cancel_wideband(void)
{
    cancel(16000, 256);
}

int main(int argc, char **argv)
{
    static const struct call calls[] = {
        {"echo-8khz", cancel_narrowband},
        {"echo-16khz", cancel_wideband},
        {NULL, NULL},
    };
    return drive(argc, argv, calls);
}
