/** Takes in sound between `start` and `stop`, and at no other time. */

const RATE = 16000;

export class Microphone {
  /** @type {Promise<{context: AudioContext, stream: MediaStream}> | undefined} */
  #opening;
  /** @type {Float32Array[] | null} */
  #blocks = null;
  #rate = RATE;
  #onLevel;

  /** @param {(level: number) => void} onLevel */
  constructor(onLevel) {
    this.#onLevel = onLevel;
  }

  /** Resolves to the key of the text that says why it cannot be used, or to "" if it can. */
  async open() {
    if (!isSecureContext) return "microphone_insecure";
    try {
      this.#opening ??= this.#connect();
      (await this.#opening).context.resume();
      return "";
    } catch (error) {
      this.#opening = undefined;
      const refused = error instanceof DOMException && /NotAllowed|Security/.test(error.name);
      return refused ? "microphone_refused" : "microphone_missing";
    }
  }

  async close() {
    const opening = this.#opening;
    this.#opening = undefined;
    const open = await opening?.catch(() => undefined);
    for (const track of open?.stream.getTracks() ?? []) track.stop();
    await open?.context.close();
  }

  start() {
    this.#blocks = [];
  }

  /**
   * Resolves to a WAV file of at most this many seconds, at 16 kHz.
   * @param {number} seconds
   */
  async stop(seconds) {
    const blocks = this.#blocks ?? [];
    this.#blocks = null;
    this.#onLevel(0);
    if (!blocks.length) return wav([], RATE);
    // Decoding is the one way to have every browser resample, and do it well.
    const decoder = new OfflineAudioContext(1, 1, RATE);
    const sound = await decoder.decodeAudioData(wav(blocks, this.#rate).buffer);
    return wav([sound.getChannelData(0).subarray(0, seconds * RATE)], RATE);
  }

  async #connect() {
    // The browser's filters are made for calls, and distort speech for a recogniser or a corpus.
    const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false };
    const stream = await navigator.mediaDevices.getUserMedia({ audio });
    const context = new AudioContext();
    await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
    const mono = { channelCount: 1, channelCountMode: /** @type {const} */ ("explicit") };
    const capture = new AudioWorkletNode(context, "capture", mono);
    capture.port.onmessage = ({ data }) => {
      if (this.#blocks && this.#blocks.push(data) % 16 === 0) this.#onLevel(Math.max(...data));
    };
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
    // One that is unplugged is opened again when it is next needed.
    stream.getTracks()[0].onended = () => this.close();
    this.#rate = context.sampleRate;
    return { context, stream };
  }
}

/**
 * @param {Float32Array[]} blocks
 * @param {number} rate
 */
function wav(blocks, rate) {
  const size = 2 * blocks.reduce((count, block) => count + block.length, 0);
  const file = new Uint8Array(44 + size);
  const view = new DataView(file.buffer);
  file.set(new TextEncoder().encode(`RIFF....WAVEfmt ${".".repeat(20)}data`));
  // At 20 are PCM and one channel, and at 32 two bytes a frame and 16 bits a sample.
  const header = { 4: 36 + size, 16: 16, 20: 0x10001, 24: rate, 28: 2 * rate, 32: 0x100002 };
  for (const [at, value] of Object.entries({ ...header, 40: size })) {
    view.setUint32(Number(at), value, true);
  }
  let place = 44;
  for (const block of blocks) {
    for (const sample of block) {
      view.setInt16(place, Math.round(32767 * Math.max(-1, Math.min(1, sample))), true);
      place += 2;
    }
  }
  return file;
}
