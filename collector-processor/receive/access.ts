import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { Refusal } from './refusal';

export interface Tokens {
  viewer: string;
  /** Without one, ingest is open to programs on this machine. */
  ingest?: string;
  /** Known only through the data folder. */
  admin: string;
}

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[|\]$/g, '');
  return name === 'localhost' || name === '::1' || (isIP(name) === 4 && name.startsWith('127.'));
}

/** Hashing first makes the lengths equal, so the time taken says nothing of the token. */
function matches(given: string | undefined, token: string): boolean {
  return given !== undefined && timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'));
}

function bearer(authorization: string | undefined): string | undefined {
  return authorization && /^bearer +(.+)$/i.exec(authorization)?.[1];
}

/** Cookies ignore ports, so two collectors on one machine need two names. */
function cookieName(host = ''): string {
  return `turntree_${/:(\d+)$/.exec(host)?.[1] ?? 'viewer'}`;
}

/** Who may do what. Each `require…` throws a `Refusal`. */
export class Access {
  constructor(private readonly tokens: Tokens) {}

  requireIngest({ authorization, origin, host }: Pick<IncomingHttpHeaders, 'authorization' | 'origin' | 'host'>): void {
    const token = bearer(authorization);
    if (this.tokens.ingest !== undefined) {
      if (!matches(token, this.tokens.ingest))
        throw new Refusal(401, 'Ingest needs the ingest token, as "Authorization: Bearer".');
      return;
    }
    // Grafana lets any Viewer send any request with this token.
    if (matches(token, this.tokens.viewer)) throw new Refusal(401, 'The viewer token cannot ingest.');
    if (origin !== undefined) throw new Refusal(403, 'Requests from web pages cannot ingest.');
    if (host !== undefined && !isLoopback(host.replace(/:\d*$/, ''))) {
      throw new Refusal(403, 'The Host header is not a loopback name. Behind a proxy, set TURNTREE_INGEST_TOKEN.');
    }
  }

  isViewer({ authorization, cookie, host }: IncomingHttpHeaders): boolean {
    const name = `${cookieName(host)}=`;
    const fromCookie = cookie
      ?.split(/; */)
      .find((pair) => pair.startsWith(name))
      ?.slice(name.length);
    if (authorization !== undefined && bearer(authorization) !== undefined)
      return matches(bearer(authorization), this.tokens.viewer);
    return matches(fromCookie, this.cookieValue());
  }

  requireViewer(headers: IncomingHttpHeaders, method = 'GET'): void {
    if (!this.isViewer(headers)) {
      throw new Refusal(401, 'Reading needs the viewer token, as "Authorization: Bearer" or through the sign-in link.');
    }
    // Another port of the same host gets the cookie sent along too.
    const foreign = headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
    if (method !== 'GET' && foreign && headers['sec-fetch-site'] !== 'same-origin')
      throw new Refusal(403, 'Requests from other sites cannot write.');
  }

  requireAdmin({ authorization }: IncomingHttpHeaders): void {
    if (!matches(bearer(authorization), this.tokens.admin))
      throw new Refusal(401, 'This needs access to the data folder.');
  }

  /** The `Set-Cookie` value for the sign-in link. */
  signIn(token: string | undefined, headers: IncomingHttpHeaders): string {
    if (!matches(token, this.tokens.viewer))
      throw new Refusal(401, 'The token in this link is wrong. Run `turntree open` for a new link.');
    const secure = headers['x-forwarded-proto'] === 'https' ? '; Secure' : '';
    return `${cookieName(headers.host)}=${this.cookieValue()}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${30 * 86_400}${secure}`;
  }

  private cookieValue(): string {
    return hash('sha256', `cookie ${this.tokens.viewer}`, 'base64url');
  }
}
