// Bundled and run in a page by `linksOf`: Grafana's link code needs a browser.
import { getFieldDisplayValuesProxy, getLinksSupplier, locationUtil, mapInternalLinkToExplore } from '@grafana/data';

locationUtil.initialize({
  config: window.grafanaBootData.settings,
  getTimeRangeForUrl: () => ({}),
  getVariablesUrlParams: () => ({}),
});

window.resolveLinks = ({ frame, fieldName, rowIndex }) => {
  const cells = getFieldDisplayValuesProxy({ frame, rowIndex });
  const field = frame.fields.find(({ name }) => name === fieldName);
  const replaceVariables = (text) =>
    text
      .replace('${__url_time_range}', 'from=0&to=4000000000000')
      .replace('${__value.raw:percentencode}', () => encodeURIComponent(field.values[rowIndex]))
      .replace(/\$\{__data\.fields\.(\w+)(:percentencode)?\}/g, (_, name, encode) =>
        (encode ? encodeURIComponent : String)(cells[name]),
      );
  const toExplore = ({ link, linkModel }) =>
    link.internal
      ? mapInternalLinkToExplore({ link, internalLink: link.internal, scopedVars: {}, field, replaceVariables })
      : linkModel;
  return getLinksSupplier(
    frame,
    field,
    {},
    replaceVariables,
    'utc',
    toExplore,
  )({ valueRowIndex: rowIndex }).map(({ href }) => href);
};
