import { createCipheriv, createDecipheriv, createHmac, randomBytes, scrypt } from "node:crypto";

const ALGORITHM = "aes-256-gcm";
const [KEY_BYTES, NONCE_BYTES, TAG_BYTES] = [32, 12, 16];

export interface Cipher {
  /** A hash that only a holder of the key can make, so that it says nothing about the text. */
  hash(text: string): string;
  /** The result opens only under the same `name`. */
  seal(name: string, content: Buffer): Buffer;
  /** Throws if anything was altered. */
  open(name: string, sealed: Buffer): Buffer;
}

/** The secret goes through scrypt, since in a public repository anyone can try guesses against the result. */
export async function deriveCipher(secret: string, salt: string): Promise<Cipher> {
  const keys = await new Promise<Buffer>((resolve, reject) =>
    scrypt(secret, salt, 2 * KEY_BYTES, (error, derived) => (error ? reject(error) : resolve(derived))),
  );
  const [cipherKey, hashKey] = [keys.subarray(0, KEY_BYTES), keys.subarray(KEY_BYTES)];
  return {
    hash: (text) => createHmac("sha256", hashKey).update(text).digest("hex").slice(0, 32),
    seal(name, content) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, cipherKey, nonce).setAAD(Buffer.from(name));
      return Buffer.concat([nonce, cipher.update(content), cipher.final(), cipher.getAuthTag()]);
    },
    open(name, sealed) {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(ALGORITHM, cipherKey, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(name)).setAuthTag(sealed.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    },
  };
}
