// A company's OpenID provider, on loopback: the oidc-provider package, with a page that asks who you are.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const CLIENT_ID = "ladder";
const SCOPE = "openid profile work";
const HOUR = 3600;

// The package's own pages load a font from another host.
const LOGIN_PAGE = `<!doctype html><title>Company sign-in</title>
<form method="post">
  <label>Employee number <input name="login" /></label>
  <button>Continue</button> <button name="cancel" value="yes">Cancel</button>
</form>`;

/**
 * Starts listening, so that the issuer is known. It answers 503 until `serve` has been told Ladder's URL.
 * As the standard has it, it gives the claims at its userinfo endpoint, and not in the ID token.
 * @param {Record<string, object>} people each one's claims, by employee number
 */
export async function startProvider(people) {
  const client_secret = randomUUID();
  let handle = (request, response) => response.writeHead(503).end();
  const server = createServer((request, response) => handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;

  return {
    env: {
      LADDER_AUTH__OIDC__ISSUER: issuer,
      LADDER_AUTH__OIDC__CLIENT_ID: CLIENT_ID,
      LADDER_AUTH__OIDC__CLIENT_SECRET: client_secret,
      LADDER_AUTH__OIDC__SCOPES: "work",
      LADDER_AUTH__OIDC__ADMIN_GROUP: "ladder-admins",
    },
    serve(ladderUrl) {
      const redirect_uris = [`${ladderUrl}/auth/callback`];
      const client = { client_id: CLIENT_ID, client_secret, redirect_uris };
      const provider = new Provider(issuer, configuration(client, people));
      const protocol = provider.callback();
      handle = (request, response) =>
        request.url.startsWith("/interaction/")
          ? interact(provider, request, response)
          : protocol(request, response);
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function configuration(client, people) {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return {
    clients: [client],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    claims: { openid: ["sub"], profile: ["name"], work: ["department", "groups"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, Session: HOUR },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    // A company's own application needs no consent.
    async loadExistingGrant({ oidc }) {
      const grant = new oidc.provider.Grant({
        clientId: CLIENT_ID,
        accountId: oidc.session.accountId,
      });
      grant.addOIDCScope(SCOPE);
      await grant.save();
      return grant;
    },
  };
}

async function interact(provider, request, response) {
  if (request.method === "GET") {
    return response.writeHead(200, { "Content-Type": "text/html" }).end(LOGIN_PAGE);
  }
  const form = new URLSearchParams(await text(request));
  const result = form.has("cancel")
    ? { error: "access_denied" }
    : { login: { accountId: form.get("login") } };
  return provider.interactionFinished(request, response, result);
}
